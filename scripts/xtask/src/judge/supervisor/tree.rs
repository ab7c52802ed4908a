//! The running processes that descend from this one.

use std::{collections::HashMap, rc::Rc, time::Duration};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

pub struct Tree {
    system: Rc<System>,
    members: Vec<Pid>,
}

impl Tree {
    pub fn below_this_process() -> Self {
        let mut system = System::new();
        let wanted = ProcessRefreshKind::nothing().with_memory().with_cpu().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        Self { members: descendants(&system, std::process::id()), system: Rc::new(system) }
    }

    /// The process `top` with those that descend from it, and then all the others.
    pub fn split(self, top: u32) -> (Self, Self) {
        let branch = descendants(&self.system, top);
        let is_inside = |pid: &Pid| pid.as_u32() == top || branch.contains(pid);
        let (inside, outside) = self.members.into_iter().partition(is_inside);
        (
            Self { system: Rc::clone(&self.system), members: inside },
            Self { system: self.system, members: outside },
        )
    }

    /// The processor time of each, by its number.
    pub fn processor_times(&self) -> impl Iterator<Item = (u32, Duration)> + '_ {
        self.processes()
            .map(|it| (it.pid().as_u32(), Duration::from_millis(it.accumulated_cpu_time())))
    }

    pub fn count(&self) -> usize {
        self.processes().filter(|process| process.status() != ProcessStatus::Zombie).count()
    }

    /// A page that several of them share counts once, where the system can tell.
    pub fn memory_kb(&self) -> u64 {
        if self.members.len() < 2 || share_kb(Pid::from_u32(std::process::id())).is_none() {
            return self.processes().map(|process| process.memory() / 1024).sum();
        }
        // When a process ends, its shares pass to the others. So each counts with the lower of
        // two readings, and one that has ended counts as 0.
        let read = || HashMap::from_iter(self.members.iter().map(|&pid| (pid, share_kb(pid))));
        let readings: [HashMap<_, _>; 2] = [read(), read()];
        let own = |process: &Process, shares: &HashMap<Pid, Option<u64>>| {
            // Until it starts another program, a child may be using its parent's memory itself.
            let parents = process.parent().and_then(|parent| *shares.get(&parent)?);
            shares[&process.pid()].filter(|&share| Some(share) != parents).unwrap_or(0)
        };
        self.processes().map(|it| own(it, &readings[0]).min(own(it, &readings[1]))).sum()
    }

    pub fn kill(&self) {
        self.processes().for_each(|process| _ = process.kill());
    }

    fn processes(&self) -> impl Iterator<Item = &Process> {
        self.members.iter().filter_map(|&pid| self.system.process(pid))
    }
}

fn descendants(system: &System, top: u32) -> Vec<Pid> {
    let (mut members, mut parents) = (Vec::new(), vec![Pid::from_u32(top)]);
    while let Some(parent) = parents.pop().and_then(|pid| system.process(pid)) {
        // Windows leaves a dead parent's number with its children, and gives it out again.
        let is_child = |it: &&Process| {
            it.parent() == Some(parent.pid()) && it.start_time() >= parent.start_time()
        };
        let children = system.processes().values().filter(is_child).map(Process::pid);
        parents.extend(children.clone().filter(|child| !members.contains(child)));
        members.extend(children);
    }
    members
}

/// The memory of a process on Linux, with each page divided among those that share it.
fn share_kb(pid: Pid) -> Option<u64> {
    let text = std::fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    text.split_whitespace().skip_while(|&word| word != "Pss:").nth(1)?.parse().ok()
}
