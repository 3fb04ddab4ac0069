//! The events of a run, in order.

use super::Event;

const EVENTS_A_CHUNK: usize = 4096;

/// It is most of a long run's memory. One `Vec` would hold it all twice whenever it grew.
#[derive(Default)]
pub struct EventLog {
    full: Vec<Vec<Event>>,
    last: Vec<Event>,
}

impl EventLog {
    pub fn push(&mut self, event: Event) {
        if self.last.len() == EVENTS_A_CHUNK {
            self.full.push(std::mem::replace(&mut self.last, Vec::with_capacity(EVENTS_A_CHUNK)));
        }
        self.last.push(event);
    }

    pub fn len(&self) -> usize {
        self.full.len() * EVENTS_A_CHUNK + self.last.len()
    }

    /// All but the first `seen`.
    pub fn after(&self, seen: usize) -> impl Iterator<Item = &Event> {
        let chunks = self.full.iter().chain([&self.last]).skip(seen / EVENTS_A_CHUNK);
        chunks.flatten().skip(seen % EVENTS_A_CHUNK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_on_from_any_place() {
        let edges =
            [0, 1, EVENTS_A_CHUNK - 1, EVENTS_A_CHUNK, EVENTS_A_CHUNK + 1, 3 * EVENTS_A_CHUNK];
        for len in edges {
            let mut log = EventLog::default();
            (0..len).for_each(|time| log.push(Event::Clock(time as i64)));
            assert_eq!(log.len(), len);
            for seen in edges {
                let times = log.after(seen).map(|event| match event {
                    Event::Clock(time) => *time as usize,
                    _ => unreachable!(),
                });
                assert!(times.eq(seen..len), "{seen} of {len}");
            }
        }
    }
}
