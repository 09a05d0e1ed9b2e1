//! Loops and conditions.

use burunner_compiler::expr::{Expr, Value};
use burunner_compiler::limits::LOOP_TURNS;
use burunner_compiler::plan::{Repeat, Step};

use super::{LogEntry, Session, Stop};
use crate::page::Page;
use crate::values::variables::Tracked;

impl<P: Page> Session<'_, P> {
    pub(super) async fn condition(&mut self, expr: &Expr) -> Result<bool, Stop> {
        self.read_settled_page([expr]).await?;
        let holds = self.variables.eval(expr)?.value.truth()?;
        self.transcript.note(if holds { "true" } else { "false" });
        self.transcript.log.push(LogEntry::Condition { expr: expr.to_string(), holds });
        Ok(holds)
    }

    pub(super) async fn repeat(&mut self, repeat: &Repeat, variable: Option<&str>, steps: &[Step]) -> Result<(), Stop> {
        let (Repeat::Over(term) | Repeat::Times(term)) = repeat;
        let Tracked { value, origin } = self.term(term).await?;
        let (rounds, wanted) = match repeat {
            Repeat::Over(_) => (value.items().map(<[Value]>::len), "a list"),
            Repeat::Times(_) => (whole_number(&value), "a whole number from 0"),
        };
        let rounds = rounds.ok_or_else(|| Stop::mistake(format!("this loop needs {wanted}, not {}", value.repr())))?;
        self.rounds = self.rounds.saturating_add(rounds);
        if self.rounds > LOOP_TURNS as usize {
            return Err(Stop::mistake(format!("the loops of a case may take {LOOP_TURNS} rounds in all")));
        }
        self.transcript.log.push(LogEntry::Loop { rounds });
        let hidden = variable.and_then(|name| self.variables.context.remove_entry(name));
        for round in 0..rounds {
            if let Some(name) = variable {
                let value = value.items().map_or_else(|| Value::Number(round.into()), |items| items[round].clone());
                self.variables.context.insert(name.into(), Tracked { value, origin });
            }
            self.steps(steps).await?;
            // A round that never waits must still let a timeout or a signal through.
            tokio::task::coop::consume_budget().await;
        }
        self.variables.context.retain(|name, _| Some(name.as_str()) != variable);
        self.variables.context.extend(hidden);
        Ok(())
    }
}

fn whole_number(value: &Value) -> Option<usize> {
    value.as_number().filter(|number| number.is_integer())?.try_into().ok()
}
