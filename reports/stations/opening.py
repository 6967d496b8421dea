"""The answer first: the headline, key figures and findings."""

from airpollution.reports.blocks import Block, Figure, KeyFigures, Paragraph
from airpollution.reports.live import Count, Over, Say, Text, leaders, several
from airpollution.reports.stations.view import View


def headline(view: View) -> Text:
    judged = view.of_year.where(verdict=["exceeds", "meets"])
    exceeded = "{pollutant:capital} exceeded the {standard} limits at"
    some = Say(exceeded + " {exceeding:count} of {judged:count} sites in {year}", view.counts)
    every = Say(exceeded + " all {judged:count} sites judged in {year}", view.counts)
    none = Say("{pollutant:capital} met the {standard} limits at every site judged in {year}")
    many = Over(
        judged.where(verdict="exceeds"), Over(judged.where(verdict="meets"), some, every), none
    )
    one = Say(
        "{pollutant:capital} at {label} {went} the {standard} limits in {year}",
        went=Over(judged.where(verdict="exceeds"), "exceeded", "met"),
    )
    unjudged = Say("{pollutant:capital} at {sites:site/sites} in {year}", view.counts)
    return Over(judged, several(judged, many, one), unjudged)


def standfirst(view: View) -> Text:
    return Say(
        "{finding} A verdict needs valid readings on at least 75% of a year’s days.",
        finding=several(
            view.of_year,
            Say("{complete_sites:count} of {sites:count} sites had a complete year.", view.counts),
            Say("The site has {valid_days:valid day/valid days} in {year}."),
        ),
    )


def opening(view: View) -> list[Block]:
    unjudged = view.of_year.where(verdict="not judged")
    caution = Say(
        "There is no verdict for {count:site/sites} with a complete year: {standard} has no limit "
        "for {pollutant}, or the files lack the hourly readings that a limit is judged on.",
        unjudged,
        count=Count(unjudged),
    )
    return [_key_figures(view), _level(view), _direction(view), Paragraph(caution, note=True)]


def _key_figures(view: View) -> KeyFigures:
    complete = view.ranked.where(complete=True)
    lowest = complete.rising("level")
    most_days = view.ranked.having("days_above").falling("days_above")
    level = Say("{level:number} {unit}")
    return KeyFigures(
        [
            Figure(
                Say("{sites:count}", view.counts.above(sites=1)),
                "Sites",
                Say("with a valid day in {year}", view.counts),
            ),
            Figure(
                Over(complete, level, ""),
                several(complete, Say("Highest {figure}"), Say("{figure:capital}")),
                Say("{label}", complete),
            ),
            Figure(
                several(lowest, level, ""),
                Say("Lowest {figure}", lowest),
                Say("{label}, of the sites with a complete year", lowest),
            ),
            Figure(
                Say("{days_above:day/days}", most_days),
                several(most_days, "Most days above the daily limit", "Above the daily limit"),
                leaders(most_days, "days_above", "{label}"),
            ),
        ]
    )


def _level(view: View) -> Paragraph:
    limited = view.ranked.where(complete=True).having("guideline")
    above = limited.where(exceeds_annual=True)
    return Paragraph(
        lead=Say(
            "At {label}, the {figure} was {times:rough} times the limit of {guideline} {unit}.",
            limited.at_least(times=1.1),
        ),
        text=several(
            limited,
            Say(
                "The {figure} was above its limit at {above:count} of {all:count} sites with a "
                "complete year.",
                above=Count(above),
                all=Count(limited),
            ),
            "",
        ),
    )


def _direction(view: View) -> Paragraph:
    return Paragraph(Say("{finding}.", view.trends, finding=trend_finding(view)))


def trend_finding(view: View) -> Text:
    tally = Say(
        "{pollutant:capital} is clearly falling at {falling:count} and rising at {rising:count} of "
        "{tested:site/sites} with a long enough record",
        falling=Count(view.trends.where(trend="falling")),
        rising=Count(view.trends.where(trend="rising")),
        tested=Count(view.trends),
    )
    one = Say(
        "From {from_year} to {to_year}, {pollutant} at {name} {went}",
        went=Say(
            "was {trend}", view.trends.where(trend=["falling", "rising"]), "had no clear trend"
        ),
    )
    return several(view.trends, tally, one)
