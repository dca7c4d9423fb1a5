//! What holds between the lines of every example, and so must hold in every case.

use std::collections::{BTreeMap, BTreeSet};

/// A form, and a field of it.
pub(super) type Place = (usize, usize);

/// Fewer sightings are too often chance.
const ENOUGH: usize = 2;
const ENOUGH_IN_A_ROW: usize = 4;

/// The values that one run has been given so far.
#[derive(Debug, Clone, Default)]
pub(super) struct History {
    latest: BTreeMap<Place, f64>,
    lines: BTreeSet<(usize, String)>,
}

#[derive(Debug, Default)]
pub(super) struct Relations {
    /// For an earlier place and a later one: how often the later was smaller, equal and larger.
    orders: BTreeMap<(Place, Place), [usize; 3]>,
    /// The forms of which some run has the same line twice.
    repeating: BTreeSet<usize>,
}

impl Relations {
    pub fn learn(
        &mut self,
        history: &mut History,
        form: usize,
        line: &str,
        values: &[(usize, f64)],
    ) {
        for &(field, value) in values {
            for (&earlier, other) in &history.latest {
                let order = (value.total_cmp(other) as i8 + 1) as usize;
                self.orders.entry((earlier, (form, field))).or_default()[order] += 1;
            }
            history.latest.insert((form, field), value);
        }
        if !history.lines.insert((form, line.to_owned())) {
            self.repeating.insert(form);
        }
    }

    /// For numbers whose order makes no difference to the model, as for the largest of three.
    pub fn forget_orders(&mut self) {
        self.orders.clear();
    }

    /// `history` with the line added, if that keeps to the examples. Equal values always may.
    pub fn admit(
        &self,
        history: &History,
        form: usize,
        line: &str,
        values: &[(usize, f64)],
    ) -> Option<History> {
        let mut history = history.clone();
        for &(field, value) in values {
            for (&earlier, &other) in &history.latest {
                let [smaller, equal, larger] =
                    *self.orders.get(&(earlier, (form, field))).unwrap_or(&[0; 3]);
                let enough = if earlier == (form, field) { ENOUGH_IN_A_ROW } else { ENOUGH };
                let is_unseen = (value < other && smaller == 0) || (value > other && larger == 0);
                if is_unseen && smaller + equal + larger >= enough {
                    return None;
                }
            }
            history.latest.insert((form, field), value);
        }
        let is_new = history.lines.insert((form, line.to_owned()));
        (is_new || self.repeating.contains(&form)).then_some(history)
    }

    /// Lets a line of this form come twice in a run, as a menu's choice may.
    pub fn allow_repeats(&mut self, form: usize) {
        self.repeating.insert(form);
    }
}
