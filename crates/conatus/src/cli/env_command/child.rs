//! Starting and ending an environment's process, together with all that it starts in turn.

use std::io;
use std::process::{self, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use conatus_system::Interrupter;

/// Dropping it kills the process.
pub(super) struct Child(process::Child);

impl Child {
    pub(super) fn spawn(words: &[String]) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        // In a group of its own, it can be ended with its children, and Ctrl-C reaches only the run.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = Child(command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
        let (input, output) = child.0.stdin.take().zip(child.0.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((child, input, output))
    }

    /// How the process ended, if it does so in time.
    pub(super) fn wait_for(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.0.try_wait() {
                Ok(None) if start.elapsed() < patience => std::thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // These fail only if nothing is left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Makes `kill` end the run as Ctrl-C does, so that the run can still end its child.
pub(in crate::cli) fn interrupt_on_termination(interrupter: Interrupter) {
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM]) {
        std::thread::spawn(move || signals.forever().for_each(|_| interrupter.interrupt()));
    }
    #[cfg(not(unix))]
    drop(interrupter);
}
