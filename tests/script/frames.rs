//! Checks that bound what a frame costs.

use crate::{Folder, spike};

#[test]
fn a_bound_holds_until_the_frame_that_breaks_it() {
    for (name, source) in spike::games(25) {
        Folder::with(&[(name, &source)]).passes(&format!(
            r#"load("{name}");
            run_frames(12);
            check("usual frames", || {{
                let usual = frame_cost(|| run_frames(5));
                expect(usual.cycles > 1000 && usual.percent < 25 && usual.overruns == 0);
                expect_frame_cost(usual.cycles + 100, || run_frames(3));
            }});
            check("the spike", || {{
                let worst = frame_cost(|| run_frames(25));
                expect(worst.percent > 55 && worst.overruns == 1 && worst.frame in 23..31);
            }});
            check_fails("too costly", || expect_frame_cost(500, || run_frames(3)));
            check_fails("overruns", || expect_frame_cost(1_000_000_000, || run_frames(25)));"#
        ));
    }
}
