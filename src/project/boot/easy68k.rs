use anyhow::{Result, bail};
use trap15_machine::Machine;

use crate::project::Build;

pub(super) fn boot(_build: &Build) -> Result<Box<dyn Machine>> {
    bail!("this machine is not available")
}
