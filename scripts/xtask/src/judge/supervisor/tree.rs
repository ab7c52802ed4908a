//! The running processes that descend from this one.

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

pub struct Tree {
    system: System,
    members: Vec<Pid>,
}

impl Tree {
    pub fn below_this_process() -> Self {
        let mut system = System::new();
        let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let (mut members, mut parents) = (Vec::new(), vec![Pid::from_u32(std::process::id())]);
        while let Some(parent) = parents.pop().and_then(|pid| system.process(pid)) {
            // Windows leaves a dead parent's number with its children, and gives it out again.
            let is_child = |it: &&Process| {
                it.parent() == Some(parent.pid()) && it.start_time() >= parent.start_time()
            };
            let children =
                Vec::from_iter(system.processes().values().filter(is_child).map(Process::pid));
            parents.extend(children.iter().filter(|child| !members.contains(*child)));
            members.extend(children);
        }
        Self { system, members }
    }

    pub fn count(&self) -> usize {
        self.processes().filter(|process| process.status() != ProcessStatus::Zombie).count()
    }

    pub fn memory_kb(&self) -> u64 {
        self.processes().map(|process| process.memory() / 1024).sum()
    }

    pub fn kill(&self) {
        self.processes().for_each(|process| _ = process.kill());
    }

    fn processes(&self) -> impl Iterator<Item = &Process> {
        self.members.iter().filter_map(|&pid| self.system.process(pid))
    }
}
