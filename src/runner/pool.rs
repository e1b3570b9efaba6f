//! The processes of persistent commands: lends each to one thread at a time, and limits how many there are.

use std::collections::{HashMap, VecDeque};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How many may be idle over all runs, unless there are more threads than this.
const MOST_IDLE: usize = 8;
/// A first answer may be slow for its frame rather than for its start, so no start is taken to cost more than this.
const LONGEST_START: Duration = Duration::from_secs(1);

/// A process serves only the owner that started it.
pub struct Pool<P> {
    state: Mutex<State<P>>,
    returned: Condvar,
}

struct State<P> {
    /// With their owners; the one that has been idle longest comes first.
    idle: VecDeque<(usize, P)>,
    demands: HashMap<usize, Demand>,
}

#[derive(Default)]
struct Demand {
    busy: usize,
    /// How long the latest process took over its first answer.
    start: Option<Duration>,
    /// By all threads together, since the latest start.
    waited: Duration,
}

impl<P> Pool<P> {
    pub fn new() -> Self {
        Self { state: Mutex::new(State { idle: VecDeque::new(), demands: HashMap::new() }), returned: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State<P>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives `work` an idle process, or an empty place for it to start one in, and keeps what it leaves there. Also
    /// returns a process for which there is then no room.
    pub fn lend<T>(&self, owner: usize, work: impl FnOnce(&mut Option<P>) -> T) -> (T, Option<P>) {
        let mut process = self.take(owner);
        let began = process.is_none().then(Instant::now);
        let done = work(&mut process);
        let mut state = self.state();
        let demand = state.demands.entry(owner).or_default();
        demand.busy -= 1;
        demand.start = began.map(|began| began.elapsed().min(LONGEST_START)).or(demand.start);
        state.idle.extend(process.map(|process| (owner, process)));
        self.returned.notify_all();
        let is_full = state.idle.len() > MOST_IDLE.max(rayon::current_num_threads());
        (done, state.idle.pop_front_if(|_| is_full).map(|(_, process)| process))
    }

    /// Another process is worth starting once the waiting has cost as much as a start does.
    fn take(&self, owner: usize) -> Option<P> {
        let mut state = self.state();
        loop {
            let State { idle, demands } = &mut *state;
            let demand = demands.entry(owner).or_default();
            let found = idle.iter().rposition(|(other, _)| *other == owner).and_then(|at| idle.remove(at));
            let patience = demand.start.unwrap_or(LONGEST_START).saturating_sub(demand.waited);
            if found.is_some() || demand.busy == 0 || patience.is_zero() {
                demand.busy += 1;
                if found.is_none() {
                    demand.waited = Duration::ZERO;
                }
                return found.map(|(_, process)| process);
            }
            let began = Instant::now();
            state = self.returned.wait_timeout(state, patience).unwrap_or_else(PoisonError::into_inner).0;
            state.demands.entry(owner).or_default().waited += began.elapsed();
        }
    }

    /// Takes out the idle processes whose owners are `chosen`.
    pub fn remove(&self, chosen: impl Fn(usize) -> bool) -> Vec<P> {
        let idle = &mut self.state().idle;
        let (removed, kept): (VecDeque<_>, _) = idle.drain(..).partition(|(owner, _)| chosen(*owner));
        *idle = kept;
        removed.into_iter().map(|(_, process)| process).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_returns_to_its_owner_alone_and_the_longest_idle_makes_room() {
        let pool = Pool::new();
        let lend = |owner| pool.lend(owner, |place| place.replace(owner));
        let room = MOST_IDLE.max(rayon::current_num_threads());
        assert!((0..room).all(|owner| lend(owner) == (None, None)));
        assert_eq!(lend(0), (Some(0), None));
        assert_eq!(lend(room), (None, Some(1)));
        assert_eq!(pool.remove(|_| true).len(), room);
    }
}
