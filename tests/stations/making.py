"""Small inputs, and short ways to read results."""

from datetime import datetime, timedelta

HEADER = "site,time,pollutant,value,unit\n"
TABLES = ("station_days", "station_months", "station_cycles", "station_years", "sites")


def hourly(values, start="2020-01-01", site="A", pollutant="pm25", unit="ug/m3", step=60, zone=""):
    """Rows of the plain layout. None leaves a reading out."""
    first = datetime.fromisoformat(start)
    return "".join(
        f"{site},{(first + timedelta(minutes=step * n)).isoformat()}{zone},{pollutant},{v},{unit}\n"
        for n, v in enumerate(values)
        if v is not None
    )


def daily(values, start="2020-01-01", **row):
    return hourly(values, start, step=24 * 60, **row).replace("T00:00:00", "")


def rows(results, table, *columns):
    return [
        tuple(row.values())
        for row in results.query(f"select {', '.join(columns)} from {table}").to_pylist()
    ]


def days(results, *columns):
    ordered = "station_days order by site, pollutant, date"
    return rows(results, ordered, "date::text", *columns)


def years(results, *columns):
    return rows(results, "station_years", *columns)


def filtered(results):
    return dict(rows(results, "filtered", "rule", "row_count"))


def everything(results):
    return {name: results.query(f"from {name} order by all").to_pylist() for name in TABLES}
