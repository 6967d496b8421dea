-- Each meter's days of timed readings, and its monthly readings, however often files repeat them.
select *, false as is_month from meter_days
union all by name
select
    meter,
    make_date(year, month, 1)::timestamp as first_time,
    1 as readings,
    avg(mean) as total,
    max(peak) as peak,
    first_time as peak_time,
    true as is_month
from monthly
group by meter, year, month
