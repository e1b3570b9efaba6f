//! What an axis measures: numbers, dates or categories. Each becomes a number here, its place.

use std::borrow::Cow;

use indexmap::IndexSet;
use itertools::Itertools;

use super::clock::{Clock, Moment};
use super::fault::{Verdict, at_most, require};
use crate::findings::{Axis, Column, Scale};

const MAX_TICKS: usize = 200;
const MAX_CATEGORIES: usize = 10_000;

pub type Places<'a> = Cow<'a, [Option<f64>]>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Domain {
    #[default]
    Numbers,
    Moments(Clock),
    /// The place of each is its index. `by_request` lets numbers be names too.
    Categories {
        names: IndexSet<String>,
        by_request: bool,
    },
}

impl Domain {
    /// Text is dates if most of it is, so that one mistyped date is a fault and does not change the whole axis.
    fn of(axis: &Axis, columns: &[&Column]) -> Self {
        let columns = || axis.ticks.iter().chain(&axis.range).chain(columns.iter().copied());
        let texts = || columns().flat_map(Column::texts);
        let by_request = axis.scale == Scale::Category;
        if !by_request {
            let clocks = texts().filter_map(|text| Some(Moment::parse(text)?.clock)).collect_vec();
            // Seasons, as in 2011-12 and 2012-13, only look like months.
            let may_be_seasons = || texts().all(|text| text.len() <= "2011-12".len());
            match (texts().count(), clocks.len(), clocks.into_iter().reduce(Clock::or)) {
                (0, ..) => return Self::Numbers,
                (all, dates, Some(clock)) if dates == all || 2 * dates > all && !may_be_seasons() => {
                    return Self::Moments(clock);
                }
                _ => {}
            }
        }
        let mut names = IndexSet::new();
        for column in columns() {
            let numbers = column.numbers().filter(|_| by_request).unwrap_or_default();
            names.extend(numbers.iter().flatten().map(f64::to_string));
            names.extend(column.texts().unique().map(str::to_owned));
        }
        Self::Categories { names, by_request }
    }

    pub fn categories(&self) -> Option<&IndexSet<String>> {
        if let Self::Categories { names, .. } = self { Some(names) } else { None }
    }

    pub fn holds(&self) -> &'static str {
        match self {
            Self::Numbers => "numbers",
            Self::Moments(clock) if clock.has_dates => "dates",
            Self::Moments(_) => "times of day",
            Self::Categories { .. } => "categories",
        }
    }

    /// Whether whatever has a place in `other` has one here.
    fn covers(&self, other: &Self) -> bool {
        let is_subset = other.categories().zip(self.categories()).is_none_or(|(other, own)| other.is_subset(own));
        self.holds() == other.holds() && is_subset
    }

    pub fn places<'a>(&self, key: &str, column: &'a Column) -> Verdict<Places<'a>> {
        let index = |name: &str| self.categories()?.get_index_of(name).map(|index| index as f64);
        match (self, column) {
            (_, Column::Rows(_)) => Err((format!("{key}[0]"), "expected a number or text, found a list".into())),
            (Self::Categories { by_request: true, .. }, Column::Numbers(numbers)) => {
                Ok(numbers.iter().map(|number| index(&number.as_ref()?.to_string())).collect())
            }
            (_, Column::Numbers(numbers)) if *self == Self::Numbers || is_blank(column) => Ok(Cow::Borrowed(numbers)),
            (_, Column::Numbers(_)) => {
                Err((key.to_owned(), format!("it holds numbers, but the rest of its axis holds {}", self.holds())))
            }
            (_, Column::Texts(texts)) => {
                let place = |(at, text): (usize, &Option<String>)| {
                    let Some(text) = text else { return Ok(None) };
                    let place = if let Self::Moments(clock) = self { clock.place(text) } else { index(text) };
                    place.map(Some).ok_or_else(|| {
                        let cause = format!("{text:?} is not one of the {} that the axis holds", self.holds());
                        (format!("{key}[{at}]"), cause + "; `scale` = \"category\" on the axis would make them names")
                    })
                };
                texts.iter().enumerate().map(place).collect()
            }
        }
    }

    /// The number, date or name at a place, in full.
    pub fn text(&self, place: f64) -> String {
        match self {
            Self::Numbers => format!("{place:?}"),
            Self::Moments(clock) => clock.text(place),
            Self::Categories { names, .. } => names.get_index(place.round() as usize).cloned().unwrap_or_default(),
        }
    }
}

fn is_blank(column: &Column) -> bool {
    column.numbers().is_some_and(|numbers| numbers.iter().all(Option::is_none))
}

/// An axis whose range and ticks are places.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dimension {
    pub domain: Domain,
    pub is_log: bool,
    pub range: Option<[f64; 2]>,
    pub ticks: Option<Vec<f64>>,
}

impl Dimension {
    /// `columns` are what the layers put on the axis. A frame keeps the domain of the `printed` setting, unless it has
    /// other categories.
    pub fn read(axis: &Axis, columns: &[&Column], printed: Option<&Domain>) -> Verdict<Self> {
        let own = Domain::of(axis, columns);
        let is_unused = own == Domain::Numbers && columns.iter().all(|column| is_blank(column));
        let domain = printed.filter(|printed| printed.covers(&own)).cloned().unwrap_or(own);
        let is_log = axis.scale == Scale::Log;
        require(!is_log || domain == Domain::Numbers, "scale", || format!("{} have no logarithm", domain.holds()))?;
        match domain.categories() {
            Some(names) => {
                at_most(MAX_CATEGORIES, names.len(), "ticks", "categories")?;
                require(axis.range.is_none(), "range", || "categories have none; `ticks` gives their order".into())?;
            }
            None => at_most(MAX_TICKS, axis.ticks.as_ref().map_or(0, Column::len), "ticks", "ticks")?,
        }
        let given = |key: &str, column: &Column| {
            let checked = |place: &Option<f64>| {
                let place = place.ok_or_else(|| (key.to_owned(), "expected a number, found null".to_owned()))?;
                require(place.is_finite(), key, || format!("{place} is not a finite number"))?;
                require(!is_log || place > 0.0, key, || {
                    format!("a log scale cannot reach {place}; it holds only positive numbers")
                })?;
                Ok(place)
            };
            domain.places(key, column)?.iter().map(checked).collect::<Verdict<Vec<f64>>>()
        };
        let ticks = axis.ticks.as_ref().map(|ticks| given("ticks", ticks)).transpose()?;
        let range = axis.range.as_ref().map(|range| match given("range", range)?[..] {
            [from, to] if from != to => Ok([from, to]),
            [from, _] => Err(("range".to_owned(), format!("both ends are {}; they must differ", domain.text(from)))),
            ref ends => Err(("range".to_owned(), format!("it needs two ends, not {}", ends.len()))),
        });
        let range = range.transpose()?;
        match printed {
            Some(printed) if is_unused && *printed != Domain::Numbers => {
                Ok(Self { domain: printed.clone(), ..Self::default() })
            }
            Some(printed) if printed.holds() != domain.holds() => {
                let (own, other) = (domain.holds(), printed.holds());
                Err(("scale".into(), format!("the axis holds {own}, but at the printed setting it holds {other}")))
            }
            _ => Ok(Self { domain, is_log, range, ticks }),
        }
    }
}
