//! Pictures drawn a pixel at a time, as EASy68K games draw them.

use anyhow::Result;

use crate::measure::{child_seconds, in_repository, trap15};
use crate::table::{Line, Table};

const FRAMES: u32 = 100;
const TARGET: f64 = 60.0;

pub fn row(table: &mut Table) -> Result<()> {
    let source = in_repository("benches/speed/programs/redraw.X68");
    let seconds = child_seconds(trap15().arg("run").arg(source).arg(format!("-DFRAMES={FRAMES}")))?;
    let rate = f64::from(FRAMES) / seconds;
    table.add(Line {
        work: "A 640x480 BMP through tasks 80, 82 and 94".to_owned(),
        ours: format!("{rate:.0} redraws/s"),
        target: format!("{TARGET} redraws/s"),
        is_met: rate >= TARGET,
        ..Line::default()
    });
    Ok(())
}
