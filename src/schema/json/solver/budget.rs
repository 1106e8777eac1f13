//! How much work an event may take. Each event has its own budget, so a hard one leaves the others decided.

/// So many events may spend all of their budget. After that, each gets only its share, which keeps a run on a
/// repository full of explosive schemas short.
const MOST_FULL_BUDGETS: usize = 8;

#[derive(Default)]
pub struct EventBudget {
    full: usize,
    /// What an event gets however much the others have spent.
    share: usize,
    left_for_run: usize,
    left: usize,
}

impl EventBudget {
    pub fn new(full: usize, share: usize) -> Self {
        Self { full, share, left_for_run: full * MOST_FULL_BUDGETS, left: full }
    }

    pub fn start_event(&mut self) {
        self.left_for_run += self.share;
        self.left = self.full.min(self.left_for_run);
    }

    pub fn spend(&mut self, work: usize) {
        let work = work.min(self.left);
        self.left -= work;
        self.left_for_run -= work;
    }

    pub fn left(&self) -> usize {
        self.left
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_event_starts_afresh_and_the_run_stays_bounded() {
        let mut budget = EventBudget::new(1000, 10);
        let mut granted = Vec::new();
        for _ in 0..100 {
            budget.start_event();
            granted.push(budget.left());
            budget.spend(usize::MAX);
            assert!(budget.is_spent());
        }
        assert_eq!(granted[..MOST_FULL_BUDGETS], [1000; MOST_FULL_BUDGETS]);
        assert_eq!(granted.last(), Some(&10));
        assert_eq!(granted.iter().sum::<usize>(), 1000 * MOST_FULL_BUDGETS + 100 * 10);
    }
}
