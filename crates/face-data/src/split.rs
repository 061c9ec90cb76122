//! Seeded divisions into training and test photos that never part two copies of one photo.

use std::collections::{BTreeMap, HashMap};

use ndarray::ArrayView2;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::Result;
use crate::error::require;

/// Which photos train and which test, as ascending indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Split {
    /// The photos to learn from.
    pub train: Vec<usize>,
    /// The photos to recognise.
    pub test: Vec<usize>,
}

/// For each image, the index of the first one with the same pixels. `originals[i] != i` marks a copy.
pub fn originals(images: &[ArrayView2<u8>]) -> Vec<usize> {
    let mut first = HashMap::new();
    let indexed = images.iter().enumerate();
    indexed
        .map(|(index, image)| *first.entry(image).or_insert(index))
        .collect()
}

impl Split {
    /// Draws `share` of each person's photos to train, rounded down but at least one.
    ///
    /// Photos with the same value in `originals` stay on one side.
    ///
    /// # Errors
    /// If `share` is not between 0 and 1, or the slices differ in length.
    pub fn by_share(people: &[usize], originals: &[usize], share: f64, seed: u64) -> Result<Self> {
        require(
            share > 0.0 && share < 1.0,
            "the training share",
            share,
            "above 0 and below 1",
        )?;
        let mut trains = vec![false; people.len()];
        for groups in shuffled_groups(people, originals, seed)? {
            let photos: usize = groups.iter().map(Vec::len).sum();
            // The nudge keeps 0.29 × 100 from rounding down to 28.
            let mut room = (share * photos as f64 + 1e-9) as usize;
            let mut chosen: Vec<&Vec<usize>> = Vec::new();
            for group in &groups {
                if let Some(left) = room.checked_sub(group.len()) {
                    room = left;
                    chosen.push(group);
                }
            }
            if chosen.is_empty() {
                chosen.extend(groups.first());
            }
            chosen
                .into_iter()
                .flatten()
                .for_each(|&photo| trains[photo] = true);
        }
        Ok(Self::training_on(people, |photo| trains[photo]))
    }

    /// Deals each person's photos into `count` folds, and gives one split a fold, which tests on that fold.
    ///
    /// Photos with the same value in `originals` share a fold. A person with one distinct photo always trains.
    /// Folds that would test nothing are left out.
    ///
    /// # Errors
    /// If `count` is below 2, or the slices differ in length.
    pub fn folds(
        people: &[usize],
        originals: &[usize],
        count: usize,
        seed: u64,
    ) -> Result<Vec<Self>> {
        require(count >= 2, "the number of folds", count, "at least 2")?;
        let mut fold_of = vec![None; people.len()];
        let testable = shuffled_groups(people, originals, seed)?.into_iter();
        let groups = testable.filter(|groups| groups.len() > 1).flatten();
        for (dealt, group) in groups.enumerate() {
            group
                .into_iter()
                .for_each(|photo| fold_of[photo] = Some(dealt % count));
        }
        let folds =
            (0..count).map(|fold| Self::training_on(people, |photo| fold_of[photo] != Some(fold)));
        Ok(folds.take_while(|split| !split.test.is_empty()).collect())
    }

    fn training_on(people: &[usize], trains: impl Fn(usize) -> bool) -> Self {
        let (train, test) = (0..people.len()).partition(|&photo| trains(photo));
        Self { train, test }
    }
}

/// For each person, the groups of identical photos in random order.
/// A photo that is filed under two people goes with the first of them.
fn shuffled_groups(
    people: &[usize],
    originals: &[usize],
    seed: u64,
) -> Result<Vec<Vec<Vec<usize>>>> {
    let same_length = originals.len() == people.len();
    require(
        same_length,
        "the number of originals",
        originals.len(),
        "that of the labels",
    )?;
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for (photo, &original) in originals.iter().enumerate() {
        groups.entry(original).or_default().push(photo);
    }
    let mut by_person = BTreeMap::<usize, Vec<Vec<usize>>>::new();
    for group in groups.into_values() {
        by_person.entry(people[group[0]]).or_default().push(group);
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    by_person
        .values_mut()
        .for_each(|groups| groups.shuffle(&mut random));
    Ok(by_person.into_values().collect())
}
