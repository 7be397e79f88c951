//! The results as a Markdown table, printed as they come.

pub struct Table(());

#[derive(Default)]
pub struct Line {
    pub work: String,
    /// Our figure, with its unit.
    pub ours: String,
    /// The peer's name and figure; empty if there is none.
    pub peer: String,
    /// How many times as fast we are.
    pub ratio: Option<f64>,
    pub target: String,
    pub is_met: bool,
}

impl Line {
    /// A line whose target is a ratio to the peer.
    pub fn against(work: &str, ours: String, peer: String, ratio: f64, target: f64) -> Self {
        let (work, is_met) = (work.to_owned(), ratio >= target);
        Self { work, ours, peer, ratio: Some(ratio), target: format!("{target}x"), is_met }
    }
}

impl Table {
    pub fn begin() -> Self {
        println!("| Work | Trap15 | Peer | Ratio | Target | Met |\n|---|---|---|---|---|---|");
        Self(())
    }

    pub fn add(&mut self, Line { work, ours, peer, ratio, target, is_met }: Line) {
        let ratio = ratio.map(|ratio| format!("{ratio:.2}x")).unwrap_or_default();
        let met = if target.is_empty() {
            ""
        } else if is_met {
            "yes"
        } else {
            "NO"
        };
        println!("| {work} | {ours} | {peer} | {ratio} | {target} | {met} |");
    }
}
