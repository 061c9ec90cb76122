use fearless_simd::Level;
use linfa::traits::Transformer;
use ndarray::{Array2, Array3, Axis, array, s};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

/// Every instruction set that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
        ]
        .iter()
        .flatten(),
    );
    levels
}

prop_compose! {
    fn case()(size in (1..=12_usize, 1..=16_usize), extra in (0..20_usize, 0..20_usize), bits in 1..=11_usize)(
        codes in prop::collection::vec(0..1_u16 << bits, (size.0 + extra.0) * (size.1 + extra.1)),
        stride in (1..=9_usize, 1..=9_usize), size in Just(size), rows in Just(size.0 + extra.0), bits in Just(bits),
    ) -> (Histograms, Array2<u16>) {
        let histograms = Histograms::new(Blocks::new(size, stride).unwrap(), bits).unwrap();
        (histograms, Array2::from_shape_vec((rows, codes.len() / rows), codes).unwrap())
    }
}

/// Histograms by block row, block column and bin.
fn naive(histograms: Histograms, codes: &Array2<u16>) -> Array3<u16> {
    let (size, stride) = (histograms.blocks().size(), histograms.blocks().stride());
    let (down, across) = histograms.blocks().grid(codes.dim()).unwrap();
    let mut counts = Array3::zeros((down, across, histograms.bins()));
    for (row, column) in ndarray::indices((down, across)) {
        let (top, left) = (row * stride.0, column * stride.1);
        for &code in codes.slice(s![top..top + size.0, left..left + size.1]) {
            counts[(row, column, code.into())] += 1;
        }
    }
    counts
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn dense_histograms_match_their_twin_and_sum_to_the_area((histograms, codes) in case()) {
        let expected = naive(histograms, &codes);
        let mut counts = vec![9_u8; expected.len()];
        histograms.dense_into(codes.view(), &mut counts).unwrap();
        prop_assert!(counts.iter().map(|&count| u16::from(count)).eq(expected));
        for block in counts.chunks(histograms.bins()) {
            prop_assert_eq!(usize::from(block.iter().sum::<u8>()), histograms.blocks().area());
        }
    }

    #[test]
    fn sparse_histograms_list_the_used_bins_in_order((histograms, codes) in case()) {
        let dense = naive(histograms, &codes);
        let twice = (0..).zip(dense.iter().chain(&dense).copied());
        let expected: (Vec<u32>, Vec<u16>) = twice.filter(|&(_, count)| count > 0).unzip();
        for level in levels() {
            let mut sparse = SparseCounts::default();
            histograms.append_sparse_on(level, codes.view(), &mut sparse).unwrap();
            histograms.append_sparse_on(level, codes.view(), &mut sparse).unwrap();
            prop_assert_eq!((sparse.indices(), sparse.counts()), (&expected.0[..], &expected.1[..]));
            prop_assert_eq!(sparse.length(), 2 * dense.len());
        }
    }

    #[test]
    fn a_pyramid_matches_its_twin((histograms, codes) in case(), depth in 1..=4_usize) {
        let (size, stride) = (histograms.blocks().size(), histograms.blocks().stride());
        let dense = naive(histograms, &codes);
        let mut expected = Vec::new();
        for side in (0..depth).map(|level| 1 << level) {
            let mut cells = Array3::<u16>::zeros((side, side, histograms.bins()));
            for ((row, column, bin), &count) in dense.indexed_iter() {
                let y = (row * stride.0) as f64 + size.0 as f64 / 2.0;
                let x = (column * stride.1) as f64 + size.1 as f64 / 2.0;
                let cell = |centre: f64, extent: usize| (centre * side as f64 / extent as f64) as usize;
                let pooled = &mut cells[(cell(y, codes.nrows()), cell(x, codes.ncols()), bin)];
                *pooled = count.max(*pooled);
            }
            expected.extend(cells);
        }
        let pyramid = Pyramid::new(histograms, depth).unwrap();
        for level in levels() {
            let mut pooled = vec![9_u16; pyramid.length()];
            pyramid.pool_on(level, codes.view(), &mut pooled).unwrap();
            prop_assert_eq!(&pooled, &expected);
        }
        let stack = codes.insert_axis(Axis(0));
        prop_assert!(pyramid.transform(&stack).unwrap().into_iter().eq(expected));
        prop_assert!(histograms.transform(&stack).unwrap().into_iter().eq(dense));
    }
}

#[test]
fn only_responses_above_zero_set_a_bit() {
    let responses = array![[[1.0, 0.0, -0.0, 2.0]], [[-1.0, 0.5, 0.0, 3.0]]];
    assert_eq!(hash(responses.view()).unwrap(), array![[1, 2, 0, 3]]);
}

#[test]
fn overlap_sets_the_stride() {
    let stride = |overlap| Blocks::overlapping((7, 16), overlap).unwrap().stride();
    assert_eq!(
        [stride(0.0), stride(0.5), stride(0.99)],
        [(7, 16), (4, 8), (1, 1)]
    );
}

#[test]
fn bad_input_is_refused() {
    assert_eq!(
        hash(array![[[1.0]], [[f32::NAN]]].view()),
        Err(Error::NotANumber(1))
    );
    assert_eq!(
        hash(Array3::<i16>::zeros((17, 1, 1)).view()),
        Err(Error::Bits(17))
    );
    assert_eq!(Blocks::new((0, 3), (1, 1)), Err(Error::BlockSize((0, 3))));
    assert_eq!(Blocks::new((3, 3), (0, 1)), Err(Error::Stride((0, 1))));
    assert_eq!(Blocks::overlapping((3, 3), 1.0), Err(Error::Overlap(1.0)));

    let histograms = Histograms::new(Blocks::new((16, 16), (8, 8)).unwrap(), 2).unwrap();
    let dense = |side, code: u8, length| {
        let codes = Array2::from_elem((side, side), code);
        histograms
            .dense_into(codes.view(), &mut vec![0_u16; length])
            .unwrap_err()
    };
    assert_eq!(
        dense(15, 0, 4),
        Error::MapTooSmall {
            map: (15, 15),
            block: (16, 16)
        }
    );
    assert_eq!(dense(16, 4, 4), Error::CodeOutOfRange { code: 4, bins: 4 });
    assert_eq!(
        dense(16, 3, 5),
        Error::Length {
            found: 5,
            expected: 4
        }
    );
    let narrow = histograms.dense_into(Array2::<u8>::zeros((16, 16)).view(), &mut [0_u8; 4]);
    assert_eq!(
        narrow,
        Err(Error::CountOverflow {
            area: 256,
            allowed: 255
        })
    );
    assert_eq!(Pyramid::new(histograms, 7), Err(Error::Levels(7)));
}

#[test]
fn deserialising_checks_the_settings() {
    let histograms = Histograms::new(Blocks::new((7, 7), (7, 7)).unwrap(), 8).unwrap();
    let pyramid = Pyramid::new(histograms, 3).unwrap();
    let bytes = postcard::to_stdvec(&pyramid).unwrap();
    assert_eq!(postcard::from_bytes(&bytes), Ok(pyramid));
    for position in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[position] = 0;
        assert!(postcard::from_bytes::<Pyramid>(&damaged).is_err());
    }
}
