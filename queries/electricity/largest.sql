-- The meters with the highest peaks.
select meter from peaks group by meter order by max(peak) desc, meter limit $meters
