//! Looks for one set of a student's places that accounts for the model's output in every case.

use std::collections::BTreeSet;

/// The search gives up after so many steps, and a person decides.
const MAX_STEPS: usize = 20_000;

pub(super) struct Cover<'a> {
    /// How many things the model says, by case.
    pub wanted: &'a [usize],
    /// The same for each of the student's places.
    pub offers: &'a [Vec<usize>],
    /// Whether the chosen places, which give the right count in this case, are right in it.
    pub is_right: &'a dyn Fn(usize, &[bool]) -> bool,
}

pub(super) enum Found {
    Places(Vec<bool>),
    Nothing,
    GaveUp,
}

impl Cover<'_> {
    /// Tries only the places that are `usable`.
    pub fn exact(&self, usable: impl Fn(usize) -> bool) -> Found {
        let mut open: Vec<_> = (0..self.offers.len()).map(usable).collect();
        let (mut chosen, mut steps) = (vec![false; open.len()], 0);
        match self.search(&mut self.wanted.to_vec(), &mut open, &mut chosen, &mut steps) {
            true => Found::Places(chosen),
            false if steps > MAX_STEPS => Found::GaveUp,
            false => Found::Nothing,
        }
    }

    fn search(
        &self,
        left: &mut [usize],
        open: &mut [bool],
        chosen: &mut [bool],
        steps: &mut usize,
    ) -> bool {
        *steps += 1;
        let fits = |&place: &usize| {
            open[place] && self.offers[place].iter().zip(&*left).all(|(it, left)| it <= left)
        };
        let fitting: Vec<_> = (0..open.len()).filter(fits).collect();
        let helping =
            |case: usize| fitting.iter().copied().filter(move |&it| self.offers[it][case] > 0);
        let unmet = || (0..left.len()).filter(|&case| left[case] > 0);
        if *steps > MAX_STEPS
            || unmet().any(|case| {
                helping(case).map(|it| self.offers[it][case]).sum::<usize>() < left[case]
            })
        {
            return false;
        }
        let Some(case) = unmet().min_by_key(|&case| helping(case).count()) else { return true };
        let places: Vec<_> = helping(case).collect();
        for &place in &places {
            let offer = &self.offers[place];
            (open[place], chosen[place]) = (false, true);
            left.iter_mut().zip(offer).for_each(|(left, it)| *left -= it);
            let mut met = (0..left.len()).filter(|&case| offer[case] > 0 && left[case] == 0);
            if met.all(|case| (self.is_right)(case, chosen))
                && self.search(left, open, chosen, steps)
            {
                return true;
            }
            left.iter_mut().zip(offer).for_each(|(left, it)| *left += it);
            chosen[place] = false;
        }
        places.into_iter().for_each(|place| open[place] = true);
        false
    }

    /// Where no set will do: the set that is right most often, and the cases in which it is not.
    /// It holds the places in `sure`, which have the model's own words.
    pub fn nearest(&self, sure: &[bool]) -> (Vec<bool>, BTreeSet<usize>) {
        let count = |case: usize, chosen: &[bool]| {
            self.offers
                .iter()
                .zip(chosen)
                .filter(|(_, is)| **is)
                .map(|(offer, _)| offer[case])
                .sum::<usize>()
        };
        let is_wrong = |case: usize, chosen: &[bool]| {
            count(case, chosen) != self.wanted[case] || !(self.is_right)(case, chosen)
        };
        // A count that is nearer breaks ties, so that an answer in two places is found a place at a time.
        let cost = |case: usize, chosen: &[bool]| {
            let gap = count(case, chosen).abs_diff(self.wanted[case]) as f64;
            f64::from(u8::from(is_wrong(case, chosen))) + gap / (gap + 1.0) / 10.0
        };
        let mut chosen = sure.to_vec();
        for _ in 0..chosen.len() * 2 {
            let gain = |place: usize| {
                let mut other = chosen.clone();
                other[place] ^= true;
                let cases = (0..self.wanted.len()).filter(|&case| self.offers[place][case] > 0);
                (cases.map(|case| cost(case, &chosen) - cost(case, &other)).sum::<f64>(), place)
            };
            let best = (0..chosen.len())
                .filter(|&it| !sure[it])
                .map(gain)
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, place)) = best.filter(|(gain, _)| *gain > 1e-9) else { break };
            chosen[place] ^= true;
        }
        let wrong = (0..self.wanted.len()).filter(|&case| is_wrong(case, &chosen)).collect();
        (chosen, wrong)
    }
}
