//! Which facts make the strict part contradictory.

use super::records::mark;
use super::workspace::{Reasoner, Stack};
use crate::fault::Result;

const ASSUMED: u32 = mark::SPARE[0];

impl Reasoner<'_> {
    /// Leaves a minimal set of facts that conflict as the results, the oldest first, or none if there is no conflict.
    /// Of several such sets it prefers the one with older facts.
    ///
    /// Facts are assumed by age until they conflict. The last is then needed, and the search repeats with it in place.
    pub fn isolate_conflict(&mut self) -> Result<()> {
        if self.height(Stack::Results) == 0 {
            return Ok(());
        }
        self.truncate(Stack::Results, 0);
        self.items(Stack::Facts).as_chunks_mut::<2>().0.sort_unstable();
        self.inquiry.given = 0;
        while let Some(fact) = self.first_to_conflict()? {
            self.push(Stack::Results, fact)?;
            if !self.assume(super::Id::new(fact), ASSUMED)? {
                break;
            }
        }
        self.items(Stack::Results).reverse();
        Ok(())
    }

    fn first_to_conflict(&mut self) -> Result<Option<u32>> {
        let (height, mut found) = (self.height(Stack::Trail), None);
        for position in (1..self.height(Stack::Facts)).step_by(2) {
            let fact = self.item(Stack::Facts, position);
            if !self.assume(fact, ASSUMED)? {
                found = Some(fact.0);
                break;
            }
        }
        self.retract(height, ASSUMED);
        Ok(found)
    }
}
