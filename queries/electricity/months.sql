-- Each meter's months. `year_share` is the part of the year that a month's readings stand for.
with spaced as (
    select
        meter, first_time::date as date,
        epoch(lead(first_time) over (partition by meter order by first_time)) - epoch(last_time)
            as gap,
        1 as readings
    from stretches
    where not is_month
    union all
    select meter, month, gap, readings from day_gaps
),
gaps as materialized (
    select meter, year(date) as year, month(date) as month, gap, sum(readings)::bigint as times
    from spaced
    group by all
),
-- The interval between readings is the commonest gap: the month's own if it has enough of them,
-- since publishers change it, and otherwise the meter's.
of_meter as (
    select meter, arg_min(gap, (-times, gap)) as step
    from (select meter, gap, sum(times) as times from gaps where gap is not null group by all)
    group by meter
),
of_month as (
    select meter, year, month, arg_min(gap, (-times, gap)) as step
    from gaps
    where gap is not null and times >= 10
    group by all
),
stepped as (
    select gaps.*, coalesce(of_month.step, of_meter.step) as step
    from gaps
    left join of_month using (meter, year, month)
    left join of_meter using (meter)
),
covered as (
    select
        meter, year, month,
        step / 86400 as step_days,
        case
            when step_days between 365 and 366 then 1
            when step_days between 89 and 92 then 1 / 4
            when step_days >= 27 then 1 / 12
            else sum(times * least(gap, step)) / 86400 / dayofyear(make_date(year, 12, 31))
        end as year_share
    from stepped
    group by meter, year, month, step
),
summed as (
    select
        meter, year(first_time) as year, month(first_time) as month,
        max(peak) as peak,
        arg_min(peak_time, (-peak, peak_time)) as peak_time,
        sum(total) / sum(readings) as mean,
        sum(readings)::bigint as readings,
        bool_or(is_month) as is_month
    from stretches
    group by all
)
select
    meter, year, month, peak, peak_time, mean, readings,
    if(is_month, 1 / 12, year_share) as year_share,
    case
        when is_month then 'month'
        when step_days between 365 and 366 and dayofyear(peak_time) = 1 then 'year'
        when step_days >= 27 and day(peak_time) = 1 then 'month'
        when step_days >= 1 then 'day'
        else 'time'
    end as precision
from summed
left join covered using (meter, year, month)
order by meter, year, month
