//! Who takes part in an experiment: methods from `partface`'s table, or variants of them.

use std::rc::Rc;

use ndarray::ArrayView2;
use partface::{Classifier, Features, LocalSettings, Method, Settings};

use super::protocols::TENFOLD;

/// Who takes part unless `--methods` says otherwise.
pub(crate) enum Entrants {
    /// Every method.
    All,
    /// These methods. `--methods` replaces them.
    Methods(&'static [&'static str]),
    /// Changed methods. `--methods` keeps the variants of those that it names.
    Variants(fn() -> partface::Result<Vec<Entrant>>),
}

/// One row of a table.
pub(crate) struct Entrant {
    pub(crate) name: String,
    /// In a sweep, the column that its result goes in.
    condition: Option<String>,
    pub(crate) settings: Rc<Resolve>,
    pub(crate) method: &'static Method,
}

/// Gives settings from the training faces, their people and a seed.
type Resolve = dyn Fn(&[ArrayView2<u8>], &[usize], u64) -> Settings;

impl Entrants {
    pub(crate) fn choose(&self, wanted: &[&'static Method]) -> partface::Result<Vec<Entrant>> {
        let is_wanted = |method: &Method| {
            wanted.is_empty() || wanted.iter().any(|one| one.name() == method.name())
        };
        let mut entrants = match self {
            Self::Methods(names) if wanted.is_empty() => names
                .iter()
                .map(|name| Entrant::named(name))
                .collect::<Result<_, _>>()?,
            Self::All | Self::Methods(_) => Method::all().iter().map(Entrant::of).collect(),
            Self::Variants(variants) => variants()?,
        };
        entrants.retain(|entrant| is_wanted(entrant.method));
        Ok(entrants)
    }
}

impl Entrant {
    /// The row and the column that its result under a trial's `condition` goes in.
    pub(crate) fn place(&self, condition: &str) -> (String, String) {
        match &self.condition {
            None => (self.name.clone(), condition.into()),
            Some(column) if condition == TENFOLD => (self.name.clone(), column.clone()),
            Some(column) => (format!("{} {condition}", self.name), column.clone()),
        }
    }

    fn of(method: &'static Method) -> Self {
        let settings = Rc::new(|faces: &[ArrayView2<u8>], people: &[usize], seed| {
            method.settings(faces, people, seed)
        });
        Self {
            name: method.name().into(),
            condition: None,
            settings,
            method,
        }
    }

    pub(crate) fn named(name: &str) -> partface::Result<Self> {
        Method::named(name).map(Self::of)
    }

    /// This entrant under another name, with a change to its settings.
    pub(crate) fn variant(
        &self,
        name: impl Into<String>,
        change: impl Fn(&mut Settings) + 'static,
    ) -> Self {
        self.borrowing(name, self.method, move |settings, _| change(settings))
    }

    /// The same, where the change may take from the settings of another method.
    fn borrowing(
        &self,
        name: impl Into<String>,
        other: &'static Method,
        change: impl Fn(&mut Settings, Settings) + 'static,
    ) -> Self {
        let own = Rc::clone(&self.settings);
        let settings = Rc::new(move |faces: &[ArrayView2<u8>], people: &[usize], seed| {
            let mut settings = own(faces, people, seed);
            change(&mut settings, other.settings(faces, people, seed));
            settings
        });
        Self {
            name: name.into(),
            condition: None,
            settings,
            method: self.method,
        }
    }

    fn in_column(self, condition: String) -> Self {
        Self {
            condition: Some(condition),
            ..self
        }
    }
}

pub(super) fn pcanet_steps() -> partface::Result<Vec<Entrant>> {
    let pcanet = Entrant::named("pcanet")?;
    let features = |settings: &mut Settings, other: Settings| settings.features = other.features;
    let fusion = pcanet.borrowing("pcanet + fusion", Method::named("mpcanet")?, features);
    let pyramid = pcanet.borrowing(
        "pcanet + fusion + pyramid",
        Method::named("mmpcanet")?,
        features,
    );
    let classifiers = [
        "mmpcanet-svm",
        "mmpcanet",
        "mmpcanet-oblique",
        "mmpcanet-krls",
    ]
    .map(Entrant::named);
    [pcanet, fusion, pyramid]
        .map(Ok)
        .into_iter()
        .chain(classifiers)
        .collect()
}

pub(super) fn local_ablations() -> partface::Result<Vec<Entrant>> {
    let method = Entrant::named("local-krls")?;
    let variants = LocalSettings::ablations().into_iter().map(|(name, local)| {
        method.variant(name, move |settings| {
            settings.classifier = Classifier::Local(local)
        })
    });
    Ok(variants.collect())
}

pub(super) fn kept_features() -> partface::Result<Vec<Entrant>> {
    let method = Entrant::named("fourier-gabor")?;
    let variants = (10_000..=120_000).step_by(10_000).map(|count| {
        let keep = move |settings: &mut Settings| {
            if let Features::Gabor(gabor) = &mut settings.features {
                gabor.keep = Some(count);
            }
        };
        method
            .variant(&method.name, keep)
            .in_column(count.to_string())
    });
    Ok(variants.collect())
}

pub(super) fn pruning_thresholds() -> partface::Result<Vec<Entrant>> {
    let method = Entrant::named("fourier-gabor-fcm")?;
    let grid = [10_u8, 30, 50]
        .into_iter()
        .flat_map(|r| [30_u8, 50, 70, 90].map(|s| (s, r)));
    let variants = grid.map(|(s, r)| {
        let set = move |settings: &mut Settings| {
            if let Classifier::Krls {
                pruning: Some(pruning),
                ..
            } = &mut settings.classifier
            {
                (pruning.delete_above, pruning.mend_below) =
                    (f64::from(s) / 100.0, f64::from(r) / 100.0);
            }
        };
        method
            .variant(format!("{} r={r}", method.name), set)
            .in_column(format!("s={s}"))
    });
    Ok(variants.collect())
}
