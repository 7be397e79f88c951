//! `import`, by which scripts share their functions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use rhai::{Engine, EvalAltResult, Module, ModuleResolver, Position, Scope};

use super::{Returned, Shared};
use crate::Failure;

pub struct Modules {
    harness: Shared,
    /// `None` while the module's own lines run.
    loaded: RefCell<HashMap<PathBuf, Option<Rc<Module>>>>,
}

impl Modules {
    pub fn new(harness: &Shared) -> Self {
        Self { harness: harness.clone(), loaded: RefCell::default() }
    }
}

impl ModuleResolver for Modules {
    fn resolve(
        &self,
        engine: &Engine,
        importer: Option<&str>,
        name: &str,
        position: Position,
    ) -> Returned<Rc<Module>> {
        let located = |mut failure: Box<Failure>| {
            failure.script_line = position.line().map(|line| line as u32);
            failure
        };
        let found = self.harness.borrow_mut().loader.read_module(importer, name);
        let (path, text) = found.map_err(located)?;
        let earlier = self.loaded.borrow().get(&path).cloned();
        if let Some(module) = earlier {
            return Ok(module
                .ok_or_else(|| located(Failure::of_slip(format!("`{name}` imports itself"))))?);
        }
        self.loaded.borrow_mut().insert(path.clone(), None);
        let source = path.display().to_string();
        let module = engine.compile(text).map_err(Into::into).and_then(|mut tree| {
            tree.set_source(&source);
            Module::eval_ast_as_new(Scope::new(), &tree, engine)
        });
        self.loaded.borrow_mut().remove(&path);
        let module =
            module.map_err(|error| EvalAltResult::ErrorInModule(source, error, position))?;
        let module = Rc::new(module);
        self.loaded.borrow_mut().insert(path, Some(module.clone()));
        Ok(module)
    }
}
