//! Shows the state that a program cannot read back, and the debugger would otherwise not see.

use trap15_cpu::m68000::Vector;
use trap15_machine::{Block, Cell, Image, Link, Panel, Row};

use crate::interrupts::InputSource;
use crate::state::Easy68k;

const SIMULATOR_PANEL: &str = "easy68k-simulator";
const INTERRUPTS_PANEL: &str = "easy68k-interrupts";
const BUFFER_PANEL: &str = "easy68k-back-buffer";

pub fn list() -> Vec<Panel> {
    [
        (SIMULATOR_PANEL, "Simulator"),
        (INTERRUPTS_PANEL, "Interrupts"),
        (BUFFER_PANEL, "Back buffer"),
    ]
    .map(|(id, title)| Panel { id, title, controls: Vec::new(), frames_back: 0 })
    .into()
}

impl Easy68k {
    pub(crate) fn describe(&mut self, panel: &str) -> Vec<Block> {
        match panel {
            SIMULATOR_PANEL => self.describe_simulator(),
            INTERRUPTS_PANEL => vec![Block::Table {
                columns: &["Level", "Timer (ms)", "Input", "Pending", "Handler"],
                rows: (1..=7).map(|level| self.describe_level(level)).collect(),
            }],
            BUFFER_PANEL => {
                let (width, height) = self.screen.settings.size;
                let pixels = self.screen.canvas.pixels().to_vec();
                vec![Block::Image(Image::new(width.into(), height.into(), pixels))]
            }
            _ => Vec::new(),
        }
    }

    fn describe_level(&self, level: u8) -> Row {
        let interrupts = &self.state.interrupts;
        let sources = [
            (InputSource::KeyDown, "key down"),
            (InputSource::KeyUp, "key up"),
            (InputSource::MouseDown, "button down"),
            (InputSource::MouseUp, "button up"),
            (InputSource::MouseMove, "mouse move"),
        ];
        let sources =
            sources.iter().filter(|(source, _)| interrupts.source_level(*source) == level);
        let vector = Vector::autovector(level);
        let handler = self.has_handler(vector).then(|| self.flat.long(vector.address()));
        Row::new([
            level.to_string().into(),
            interrupts.timer_interval(level).map(|it| it.to_string()).unwrap_or_default().into(),
            sources.map(|(_, name)| *name).collect::<Vec<_>>().join(", ").into(),
            if interrupts.is_pending(level) { "yes" } else { "" }.into(),
            handler.map(|it| address(it, Link::Code)).unwrap_or_default(),
        ])
    }

    fn describe_simulator(&self) -> Vec<Block> {
        let (state, screen) = (&self.state, &self.screen.settings);
        let colour =
            |pixel: u32| Cell { swatch: Some(pixel), ..format!("${:06X}", pixel << 8 >> 8).into() };
        let (font, (width, height)) = (screen.font, screen.font.cell());
        let buffering = if screen.is_double_buffered { "double" } else { "single" };
        let settings: [(&str, Cell); 10] = [
            ("Pacing", state.pacing.description().into()),
            ("Window", format!("{}x{}, {buffering}-buffered", screen.size.0, screen.size.1).into()),
            ("Pen colour", colour(screen.pen_colour)),
            ("Fill colour", colour(screen.fill_colour)),
            ("Text colour", colour(screen.text_colour)),
            ("Pen width", screen.pen_width.max(1).to_string().into()),
            (
                "Pen position",
                format!("{}, {}", screen.pen_position.0, screen.pen_position.1).into(),
            ),
            ("Drawing mode", screen.mode.to_string().into()),
            ("Font", format!("{:?} {} ({width}x{height})", font.face, font.points).into()),
            ("Cursor", format!("column {}, row {}", screen.column, screen.row).into()),
        ];
        let files = state.files.0.iter().enumerate().filter_map(|(id, file)| {
            let file = file.as_ref()?;
            Some(Row::new(
                [id.to_string(), file.name.clone(), file.position.to_string()].map(Cell::from),
            ))
        });
        let ranges = state.memory_map.ranges().map(|(kind, range)| {
            let [first, last] = [*range.start(), *range.end()].map(|it| address(it, Link::Memory));
            Row::new([kind.name().into(), first, last])
        });
        let tables: [(&'static [&'static str], Vec<Row>); 3] = [
            (
                &["Setting", "Value"],
                settings.map(|(name, value)| Row::new([name.into(), value])).into(),
            ),
            (&["File ID", "Name", "Position"], files.collect()),
            (&["Memory", "From", "To"], ranges.collect()),
        ];
        let tables = tables.into_iter().filter(|(_, rows)| !rows.is_empty());
        tables.map(|(columns, rows)| Block::Table { columns, rows }).collect()
    }
}

fn address(address: u32, link: fn(u32) -> Link) -> Cell {
    Cell::linked(format!("${address:06X}"), link(address))
}
