"""The page of an `electricity` run."""

from dataclasses import dataclass

from airpollution.reports import marks, palette
from airpollution.reports.audit import file_credit, provenance_section, quality_section
from airpollution.reports.blocks import (
    Chart,
    Controls,
    Field,
    Figure,
    KeyFigures,
    Page,
    Paragraph,
    Section,
    Table,
)
from airpollution.reports.data import Data
from airpollution.reports.live import Cell, Choice, Listed, Rows, Say, Text, Values, several
from airpollution.reports.wording import MONTHS
from airpollution.results import Tables

# A year with less of its time covered than this is marked as partial.
FULL_YEAR = 0.95
FILLS = {"full_fill": palette.BLUE, "partial_fill": palette.CONTEXT}
PEAK_FIELDS = [
    Field("year", "Year"),
    Field("peak", Say("Peak{unit}"), "count"),
    Field("fell", "When"),
    Field("mean", "Mean", "reading"),
    Field("load_factor_pct", "Load factor", "percent"),
    Field("coverage_pct", "Year covered", "percent"),
]
VALUE_AXIS = {"rangemode": "tozero", "title": {"text": Cell("unit")}}


@dataclass(frozen=True)
class View:
    """The controls, and the rows of the chosen meter."""

    meter: Choice
    year: Choice
    peaks: Rows
    months: Rows
    curves: Rows
    # " for Mill", where the files name their meters.
    whose: Text


def page(tables: Tables) -> Page:
    peaks = Data.query(tables, "electricity/page_peaks", full=FULL_YEAR, **FILLS)
    view = _view(tables, peaks)
    highest = view.peaks.falling("peak")
    shown, everywhere = len(view.meter.options), peaks.table["meters"][0].as_py()
    caution = (
        f"This page shows the {shown} meters with the highest peaks, of {everywhere:,}. "
        "The tables peaks and months hold them all."
    )
    return Page(
        kicker="Electricity report",
        title=Say(
            "The highest reading{whose} was {peak:reading}{unit}, in {year}",
            highest,
            whose=view.whose,
        ),
        standfirst=Say(
            "Readings of {period}. A year’s peak is its largest single reading, and times are as "
            "the files write them.",
            period=_period(view),
        ),
        controls=[view.meter],
        source=file_credit(tables),
        terms=view.peaks,
        opening=[
            _key_figures(highest),
            _latest(view),
            Paragraph(" ".join(tables.manifest.facts["columns"]), note=True),
            *([Paragraph(caution, note=True)] if shown < everywhere else []),
        ],
        sections=[
            _peaks(view),
            Section(
                "within-the-year",
                "Within the year",
                "Within the year",
                [Controls([view.year]), _profile(view), _duration(view)],
            ),
            *([_meters(view, peaks)] if shown > 1 else []),
            quality_section(tables),
            provenance_section(
                tables,
                [
                    "A time that the files repeat counts once: in peaks and curves with the "
                    "highest of its readings, and in means with their mean."
                ],
            ),
        ],
    )


def _view(tables: Tables, peaks: Data) -> View:
    names = peaks.distinct("meter")
    meter = Choice("meter", "Meter", {name: name for name in names}, names[0])
    own = Rows(peaks).where(meter=meter)
    first = [row for row in peaks.table.to_pylist() if row["meter"] == names[0]]
    opening = max(first, key=lambda row: (row["is_full"], row["peak"]))["year"]
    options = {year: str(year) for year in sorted(peaks.distinct("year"))}
    year = Choice("year", "Year", options, opening, among=(own, "year"))
    return View(
        meter=meter,
        year=year,
        peaks=own,
        months=Rows(Data.query(tables, "electricity/page_months")).where(meter=meter, year=year),
        curves=Rows(Data.stored(tables, "load_duration")).where(meter=meter, year=year),
        whose=Say(" for {meter}", meter=meter) if any(names) else "",
    )


def _period(view: View) -> Text:
    last = Say("{year}", view.peaks.falling("year"))
    return several(view.peaks, Say("{year} to {last}", last=last), last)


def _latest(view: View) -> Paragraph:
    """The latest year that is covered in full, against the first."""
    full = view.peaks.where(is_full=True).falling("year")
    return Paragraph(
        lead=Say("In {year}, the latest full year, the peak was {peak:reading}{unit}.", full),
        text=several(
            full.having("change_pct"),
            Say("It {change_pct:moved} from {first_year}, the first."),
            "",
        ),
    )


def _key_figures(highest: Rows) -> KeyFigures:
    return KeyFigures(
        [
            Figure(Say("{peak:reading}{unit}", highest), "Highest reading", Say("{fell}", highest)),
            Figure(Say("{mean:reading}{unit}", highest), Say("Mean reading in {year}", highest)),
            Figure(
                Say("{load_factor_pct:percent}", highest),
                Say("Load factor in {year}", highest),
                "mean over peak",
            ),
            Figure(
                Say("{coverage_pct:percent}", highest),
                Say("Coverage of {year}", highest),
                "of the year has readings",
            ),
        ]
    )


def _peaks(view: View) -> Section:
    hover = Say("{peak:count}{unit}\n{fell}\n{coverage_pct:percent} of the year covered")
    highest, partial = view.peaks.falling("peak"), view.peaks.where(is_full=False)
    lowest = view.peaks.where(is_full=True).below(peak=Cell("peak")).rising("peak")
    ranged = Say(
        "The peak was highest in {year}, at {peak:reading}{unit}{least}",
        least=Say(", and of full years lowest in {year}, at {peak:reading}{unit}", lowest),
    )
    chart = Chart(
        "peaks",
        title=several(highest, ranged, Say("The peak of {year} was {peak:reading}{unit}")),
        subtitle=Say(
            "The largest single reading of each year{whose}, {period}",
            whose=view.whose,
            period=_period(view),
        ),
        rows=view.peaks,
        fields=PEAK_FIELDS,
        traces=[marks.bars("year", "peak", hover, colour=Values("fill"), width=0.7)],
        layout={"xaxis": marks.year_axis(len(view.year.options)), "yaxis": VALUE_AXIS},
        note=Say(
            "Grey: readings cover less than {share:percent} of {years}, so the true peak may be "
            "higher.",
            partial,
            share=100 * FULL_YEAR,
            years=Listed(Say("{year}"), partial),
        ),
    )
    table = Table("years", title="Each year’s peak", rows=view.peaks, fields=PEAK_FIELDS, shown=25)
    return Section("yearly-peaks", "Peaks", "Yearly peaks", [chart, table])


def _profile(view: View) -> Chart:
    hover = Say("{month_name} {year}\nPeak {peak:count}{unit}\nMean {mean:reading}{unit}")
    return Chart(
        "monthly_profile",
        title=Say("In {year} the peak came in {month_name}", view.months.falling("peak")),
        subtitle=Say(
            "The highest and the mean reading of each month{whose}, {year}", whose=view.whose
        ),
        rows=view.months,
        fields=[
            Field("month_name", "Month"),
            Field("peak", Say("Peak{unit}"), "count"),
            Field("mean", "Mean", "reading"),
            Field("readings", "Readings", "count"),
        ],
        traces=[
            marks.bars("month", "mean", hover, colour=palette.CONTEXT, name="Mean"),
            marks.dots("month", "peak", hover, name="Peak", size=10),
        ],
        layout={
            "xaxis": {"type": "category", "categoryarray": list(MONTHS), "range": [-0.5, 11.5]},
            "yaxis": VALUE_AXIS,
        },
    )


def _duration(view: View) -> Chart:
    hover = Say("{percent}% of readings reached {consumption:count}{unit}")
    return Chart(
        "load_duration",
        title=Say(
            "Half of the readings of {year} were {consumption:reading}{unit} or more",
            view.curves.where(percent=50),
        ),
        subtitle=Say(
            "Load-duration curve{whose}: the readings of {year}, from the highest to the lowest",
            whose=view.whose,
        ),
        rows=view.curves,
        fields=[
            Field("percent", "Share of readings", "percent"),
            Field("consumption", Say("Reached{unit}"), "count"),
        ],
        traces=[marks.line("percent", "consumption", hover)],
        layout={
            "xaxis": {
                "ticksuffix": "%",
                "range": [0, 103],
                "title": {"text": "Readings at or above this level"},
            },
            "yaxis": VALUE_AXIS,
        },
    )


def _meters(view: View, peaks: Data) -> Section:
    table = Table(
        "meters",
        title="Each meter’s peaks, in its own unit",
        rows=Rows(peaks),
        fields=[
            Field("meter", "Meter"),
            Field("year", "Year"),
            Field("peak", "Peak", "count"),
            Field("unit", "Unit"),
            Field("fell", "When"),
            Field("coverage_pct", "Year covered", "percent"),
        ],
        picks=[view.meter],
        key="meter",
    )
    return Section("all-meters", "Meters", "The meters side by side", [table])
