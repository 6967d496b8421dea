-- The consumption that is reached or passed in each percent of a year's readings, for the
-- `largest` meters. `timed` holds theirs alone.
with given as (select meter, unnest(times) as time, unnest("values") as value from timed),
distinct_readings as (
    select meter, year(time) as year, max(value) as consumption from given group by meter, time
    union all
    select meter, year(first_time), peak
    from stretches
    semi join largest using (meter)
    where is_month
),
ranked as (
    select *, row_number() over (partition by meter, year order by consumption desc) as place
    from distinct_readings
),
wanted as (
    select meter, year, percent, greatest((percent * readings + 99) // 100, 1) as place
    from peaks
    semi join largest using (meter)
    cross join range(101) as percents (percent)
)
select meter, year, percent, consumption
from wanted
join ranked using (meter, year, place)
order by meter, year, percent
