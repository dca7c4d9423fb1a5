//! Why we killed a program.

use std::time::Duration;

use crate::limits::{Limits, MAX_FOLDER_DEPTH};
use crate::sandbox::Excess;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Over(Excess),
    /// It went on reading after the end of input.
    ReadsForEver,
    SleepsForEver,
}

impl Stop {
    pub fn describe(self, limits: &Limits) -> String {
        let what = match self {
            Self::Over(Excess::Cpu) => format!(
                "was still computing after {} of processor time; look for an endless loop",
                seconds(limits.cpu)
            ),
            Self::Over(Excess::Wall) => format!(
                "neither ended nor asked for input within {}; it seems to be stuck",
                seconds(limits.wall)
            ),
            Self::Over(Excess::Memory) => format!(
                "used more than {} of memory; look for something that grows without end",
                size(limits.memory)
            ),
            Self::Over(Excess::Output) => format!(
                "printed more than {}; look for a loop that prints without end",
                size(limits.output)
            ),
            Self::Over(Excess::Processes) => {
                format!("started more than {} processes, or hundreds of threads", limits.processes)
            }
            Self::Over(Excess::Disk) => format!("wrote more than {} to files", size(limits.disk)),
            Self::Over(Excess::Folders) => {
                format!(
                    "made folders more than {MAX_FOLDER_DEPTH} deep, or one that can't be listed"
                )
            }
            Self::ReadsForEver => {
                "kept asking for input after the end of input, in an endless loop".into()
            }
            Self::SleepsForEver => {
                "slept again and again for over an hour, in an endless loop".into()
            }
        };
        format!("The program {what}.")
    }
}

fn seconds(time: Duration) -> String {
    format!("{} s", time.as_secs_f64())
}

fn size(bytes: u64) -> String {
    let units = [(30, "GB"), (20, "MB"), (10, "kB")];
    match units.into_iter().find(|(shift, _)| bytes >> shift > 0) {
        Some((shift, unit)) => {
            format!("{} {unit}", (bytes as f64 / f64::from(1 << shift) * 10.0).round() / 10.0)
        }
        None => format!("{bytes} bytes"),
    }
}
