//! Choosing a source's dialect, and with it the machine.

use anyhow::{Result, ensure};
use trap15_asm::{Diagnostic, Dialect, Guess, guess_dialect};

use crate::converted::FilesWithAssets;
use crate::{BuildOptions, Format, Project, Target};

impl Project {
    /// The settings decide first, then the main file's extension, then its text.
    pub(super) fn choose_dialect_and_target(&mut self, options: &BuildOptions) -> Result<()> {
        let chosen_target = self.settings.target;
        self.dialect = self.settings.dialect.unwrap_or_else(|| {
            let evident = Dialect::from_extension(&self.main).unwrap_or_else(|| {
                let guess = self.guess_dialect(options);
                self.dialect_is_ambiguous = guess.ambiguity.is_some() && chosen_target.is_none();
                guess.dialect
            });
            let unsuited = chosen_target.filter(|target| !target.accepts(evident));
            unsuited.map_or(evident, Target::usual_dialect)
        });
        self.target = chosen_target.unwrap_or(Target::usual_for(self.dialect));
        let (name, title) = (self.dialect.name(), self.target.title());
        ensure!(
            self.target.accepts(self.dialect),
            "the {name} dialect is not for the {title}'s processor"
        );
        Ok(())
    }

    /// The error that asks for a choice, if two dialects still fit the present text. It is not
    /// raised on opening, so that an editor can show the source and the user can add to it.
    pub(super) fn dialect_ambiguity(&self, options: &BuildOptions) -> Option<Diagnostic> {
        let guess = self.dialect_is_ambiguous.then(|| self.guess_dialect(options))?;
        guess.ambiguity.filter(|_| guess.dialect == self.dialect)
    }

    fn guess_dialect(&self, options: &BuildOptions) -> Guess {
        let says_something =
            |format: &Format| !Target::ALL.iter().all(|target| target.formats().contains(format));
        let by_output = options.output_format.filter(says_something).map(Target::usual_for_format);
        let mut of_assets = self.asset_rules.iter().filter_map(|rule| rule.target);
        let by_assets = of_assets.next().filter(|&first| of_assets.all(|other| other == first));
        let preferred = self.settings.target.or(by_output).or(by_assets).map(Target::usual_dialect);
        let trial = BuildOptions { cancel: options.cancel.clone(), ..BuildOptions::default() };
        let files = FilesWithAssets::new(self, options);
        guess_dialect(&self.main, preferred, &self.assembler_options(&trial), &files)
    }
}
