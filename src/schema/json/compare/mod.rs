//! JSON payloads. The two schemas are walked side by side to name what changed, and the solver decides whom each
//! change breaks: every assertion of the reader is either implied by the writer, compared further down, or reported.

mod annotations;
mod arrays;
mod externals;
mod finite;
mod flaws;
mod keywords;
mod maps;
mod notes;
mod objects;
mod pair;
mod program;
mod proof;
mod rejection;
mod twins;
mod values;
mod variants;
mod view;
mod witness;

pub use rejection::why_rejected;
pub use witness::compare;

use rustc_hash::FxHashSet;

use crate::model::{Change, ChangeKind, Kinds, Side, Sides};
use crate::schema::Semantics;
use crate::schema::json::solver::{EventBudget, SchemaNode, Solution, Solver};
use crate::schema::json::{Note, Schemas};
use crate::schema::walk::{self, PairStep};
use pair::{Edge, Pair, ViewPair};
use proof::{Proof, Verdict, stands_without_a_break};
use view::View;

/// Assertions that may be looked at for one event, beyond some for each that the schemas have.
const BUDGET: usize = 1_000_000;
const BUDGET_PER_ASSERTION: usize = 40;
const SHARE_PER_EVENT: usize = 20_000;

pub struct JsonComparer<'a> {
    old: &'a Schemas,
    new: &'a Schemas,
    solver: Solver<'a>,
    semantics: Semantics,
    budget: EventBudget,
    /// Pairs below which no keyword that validators ignore differs.
    ignoring_alike: FxHashSet<(SchemaNode<'a>, SchemaNode<'a>)>,
    /// Pairs below which no field's retirement differs.
    retiring_alike: FxHashSet<(SchemaNode<'a>, SchemaNode<'a>)>,
    has_retirements: bool,
}

impl<'a> JsonComparer<'a> {
    pub fn new(old: &'a Schemas, new: &'a Schemas, semantics: Semantics) -> Self {
        let budget = EventBudget::new(BUDGET + BUDGET_PER_ASSERTION * (old.size() + new.size()), SHARE_PER_EVENT);
        let has_retirements = [old, new].iter().any(|side| side.ids().any(|id| side[id].retirement.is_some()));
        Self {
            old,
            new,
            solver: Solver::new(semantics),
            semantics,
            budget,
            ignoring_alike: FxHashSet::default(),
            retiring_alike: FxHashSet::default(),
            has_retirements,
        }
    }

    /// Whether publishers send only declared fields and consumers ignore unknown ones.
    fn assumes_contract(&self) -> bool {
        self.semantics == Semantics::Contract
    }

    fn start_event(&mut self) {
        self.budget.start_event();
        self.solver.start_event();
    }

    /// Whether any budget is left afterwards.
    fn spend(&mut self, work: usize) -> bool {
        self.budget.spend(work);
        !self.budget.is_spent()
    }

    fn has_twin(&mut self, node: SchemaNode<'a>, others: &[SchemaNode<'a>]) -> bool {
        self.spend(others.len() / 8);
        others.iter().any(|other| !self.budget.is_spent() && self.solver.same(node, *other))
    }

    fn judge(&mut self, both: &ViewPair<'a>, proof: &Proof<'a>) -> Verdict {
        self.spend((both.old.atoms.len() + both.new.atoms.len()) / 8);
        let written =
            |side: Side| Some([side.writer(&both.old, &both.new).goal(), proof.goals[side as usize].clone()?].concat());
        self.judge_alone(both, &Proof::each(written))
    }

    /// For a proof that already says what the writer sends.
    fn judge_alone(&mut self, both: &ViewPair<'a>, proof: &Proof<'a>) -> Verdict {
        let mut verdict = Verdict { broken: Sides::NONE, unknown: Sides::NONE };
        for side in both.sides.each() {
            let Some(goal) = &proof.goals[side as usize] else { continue };
            match self.solver.find(goal.clone()) {
                Solution::Found(_) => verdict.broken = verdict.broken | side.into(),
                // A field whose schema is not known has some value, even if none can be named.
                Solution::Unknown if both.has_only_unknown_fields() && self.solver.finds_on_trust(goal.clone()) => {
                    verdict.broken = verdict.broken | side.into();
                }
                Solution::Unknown => verdict.unknown = verdict.unknown | side.into(),
                Solution::Empty => {}
            }
        }
        verdict
    }

    /// Reports the change for the sides that break, and as undecided for those that might.
    fn report(change: Change, proof: Proof<'a>, verdict: Verdict, step: &mut PairStep<Self>) {
        if !verdict.unknown.is_empty() {
            let detail = format!("{}, and that cannot be proved safe", change.detail);
            let undecided = Change { kind: ChangeKind::Undecided, detail, ..change.clone() };
            step.proved(undecided.breaking(verdict.unknown), proof.clone());
        }
        if !verdict.broken.is_empty() || stands_without_a_break(change.kind) {
            step.proved(change.breaking(verdict.broken), proof);
        }
    }

    /// A constraint that was added, dropped or edited: the solver says in which direction.
    fn constraint(
        &mut self,
        both: &ViewPair<'a>,
        change: Change,
        proof: Proof<'a>,
        step: &mut PairStep<Self>,
    ) -> Verdict {
        let verdict = self.judge(both, &proof);
        Self::report(Change { kind: ChangeKind::of_constraint(verdict.broken), ..change }, proof, verdict, step);
        verdict
    }

    fn values(&mut self, pair: &Pair<'a>, step: &mut PairStep<Self>) {
        if self.budget.is_spent() {
            let (old, new) = (&pair.old.roots, &pair.new.roots);
            if old.len() != new.len() || !old.iter().zip(new).all(|(a, b)| self.solver.same(*a, *b)) {
                let detail = "changed, and is too intricate to compare within the budget";
                step.found(Change::new(ChangeKind::Undecided, &pair.new.anchor.at, detail));
            }
            return;
        }
        let [old, new] = [&pair.old, &pair.new].map(|place| View::new(place, self.semantics));
        let mut both = ViewPair { old, new, sides: pair.sides };
        self.spend(8 + both.old.weight + both.new.weight);
        flaws::set_aside(&mut both);
        step.found_all(annotations::changes(&both));
        if both.is_fitting_sample() {
            return;
        }
        match externals::copies(&both) {
            // The reference may have become one of several variants, or ceased to be one.
            Err(_) if self.variants(&both, step) => return,
            Err(undecided) => return step.found(*undecided),
            Ok(copies) if copies.is_empty() => {}
            // What the copies say was always meant, and everything beside them is still compared.
            Ok(copies) => both.new = View::leaving_out(&copies, &pair.new, self.semantics),
        }
        if Self::numbered_enums(&both, step) {
            return;
        }
        if self.constants(&both, step) {
            return self.notes(&both, step);
        }
        if self.variants(&both, step) {
            return;
        }
        self.retirements_in_twins(&both, step);
        self.types(&both, step);
        self.notes(&both, step);
        self.keywords(&both, step);
        if both.common_kinds().meets(Kinds::OBJECT) {
            self.objects(&both, step);
        }
        if both.common_kinds().meets(Kinds::ARRAY) {
            self.arrays(&both, step);
        }
    }
}

impl<'a> walk::Comparer for JsonComparer<'a> {
    type Pair = Pair<'a>;
    type Edge = Edge<'a>;
    type Proof = Proof<'a>;

    fn was_cut_short(&self) -> bool {
        self.budget.is_spent() || self.solver.was_cut_short()
    }

    fn step(&mut self, pair: &Pair<'a>, step: &mut PairStep<Self>) {
        self.values(pair, step);
        if pair.is_mended(&Note::UnclearNull) {
            step.forget(&[ChangeKind::NullableAdded, ChangeKind::NullableRemoved]);
        }
    }
}
