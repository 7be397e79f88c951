//! Evaluates expressions.

use smallvec::SmallVec;

use super::super::library::{Object, Table};
use super::super::scopes::{DeclarationId, Declared};
use super::super::tree::{Binary, Definition, Expression, ExpressionId, Name};
use super::super::value::Value;
use super::Assembler;
use crate::Severity;
use crate::engine::{Problem, Result, excerpt};

pub(super) type Arguments = SmallVec<[Value; 3]>;

impl Assembler<'_, '_> {
    #[inline]
    pub(super) fn evaluate(&mut self, id: ExpressionId) -> Result<Value> {
        // Most of a script's time goes into these two, so they skip the bookkeeping.
        match self.tree[id] {
            Expression::Literal(Value::Number(number)) => Ok(Value::Number(number)),
            Expression::Variable(variable)
                if let Value::Number(number) = self.variables[variable.0 as usize] =>
            {
                Ok(Value::Number(number))
            }
            _ => self.evaluate_nested(id),
        }
    }

    fn evaluate_nested(&mut self, id: ExpressionId) -> Result<Value> {
        self.descend()?;
        let value = self.compute(id);
        self.depth -= 1;
        self.blame(id, value)
    }

    /// Points an error at this expression, unless it arose in one inside it.
    #[inline]
    fn blame<T>(&mut self, id: ExpressionId, outcome: Result<T>) -> Result<T> {
        if outcome.is_err() {
            self.failure_span.get_or_insert(self.tree.span(id));
        }
        outcome
    }

    /// Evaluates an expression and converts its value.
    #[inline]
    pub(super) fn evaluate_as<T>(
        &mut self,
        id: ExpressionId,
        convert: impl FnOnce(&Value) -> Result<T>,
    ) -> Result<T> {
        let converted = convert(&self.evaluate(id)?);
        self.blame(id, converted)
    }

    /// A number that may have to wait for another pass.
    #[inline]
    pub(super) fn number(&mut self, id: ExpressionId) -> Result<Option<f64>> {
        let number = self.evaluate_as(id, |value| match value {
            Value::Unknown(_) => Ok(None),
            known => known.number().map(Some),
        })?;
        if number.is_none() {
            self.wait();
        }
        Ok(number)
    }

    /// A value as it prints, which may have to wait for another pass.
    pub(super) fn text(&mut self, id: ExpressionId) -> Result<Option<String>> {
        let value = self.evaluate(id)?;
        let text = self.runtime.display(&value)?;
        if text.is_none() {
            self.wait();
        }
        Ok(text)
    }

    pub(super) fn arguments(&mut self, expressions: &[ExpressionId]) -> Result<Arguments> {
        let mut values = Arguments::new();
        for &expression in expressions {
            values.push(self.evaluate(expression)?);
        }
        Ok(values)
    }

    #[inline(always)]
    fn compute(&mut self, id: ExpressionId) -> Result<Value> {
        let tree = self.tree;
        match tree[id] {
            Expression::Literal(ref value) => Ok(value.clone()),
            Expression::Character(character) => Ok(self.runtime.character(character)),
            Expression::Counter => {
                Ok(self.segments.counter().map_or(Value::UNKNOWN, |at| Value::Number(at.into())))
            }
            Expression::Defines => self.defines(),
            Expression::Variable(variable) => self.variable(variable),
            Expression::Label(label) => Ok(self.labels.get(tree, label)),
            Expression::Namespace(scope) => Ok(Value::Scope(self.labels.instance(scope))),
            Expression::Unary(operator, operand) => operator.apply(&self.evaluate(operand)?),
            Expression::Binary(operator, left, right) => {
                let left = self.evaluate(left)?;
                if let (Binary::And, Value::Boolean(false)) | (Binary::Or, Value::Boolean(true)) =
                    (operator, &left)
                {
                    return Ok(left);
                }
                let right = self.evaluate(right)?;
                self.runtime.operate(operator, &left, &right)
            }
            Expression::Choice { condition, yes, no } => {
                let chosen = if self.evaluate_as(condition, Value::boolean)? { yes } else { no };
                self.evaluate(chosen)
            }
            Expression::Declare(variable, value) => self.declare(variable, value),
            Expression::Assign { target, operator, value } => {
                self.change(target, operator, |it| it.evaluate(value)).map(|(_, new)| new)
            }
            Expression::Step { target, by } => self
                .change(target, Some(Binary::Add), |_| Ok(Value::Number(by)))
                .map(|(old, _)| old),
            Expression::Member(owner, name) => {
                let owner = self.evaluate(owner)?;
                self.member(&owner, name, tree.span(id))
            }
            Expression::Element(owner, index) => {
                let (owner, index) = (self.evaluate(owner)?, self.evaluate(index)?);
                self.element(&owner, &index)
            }
            Expression::Call(callee, ref arguments) => self.call(callee, arguments),
            Expression::Method(owner, name, ref arguments) => self.method(owner, name, arguments),
            // A name that does not exist has been reported, and callees are not evaluated.
            Expression::Unresolved
            | Expression::Routine(_)
            | Expression::Function(_)
            | Expression::BasicUpstart { .. } => Ok(Value::UNKNOWN),
        }
    }

    fn variable(&self, variable: DeclarationId) -> Result<Value> {
        match &self.variables[variable.0 as usize] {
            // A macro or a function may be called before the variables that it sees are declared.
            Value::Unset
                if self.functions_running + self.runtime.engine.expansions.macro_depth() > 0 =>
            {
                Ok(Value::Null)
            }
            Value::Unset => {
                let name = excerpt(self.tree.text(self.tree.scopes[variable].name));
                Err(Problem::error(format!("`{name}` is used before its declaration"))
                    .help("unlike a variable or a constant, a `.label` can be used anywhere"))
            }
            value => Ok(value.clone()),
        }
    }

    #[inline(never)]
    fn declare(&mut self, variable: DeclarationId, value: Option<ExpressionId>) -> Result<Value> {
        let outcome = value.map_or(Ok(Value::Null), |value| self.evaluate(value));
        // After an error it is unknown, so that its uses add no errors of their own.
        self.initialise(variable, outcome.clone().unwrap_or(Value::UNKNOWN));
        outcome
    }

    pub(super) fn initialise(&mut self, variable: DeclarationId, value: Value) {
        let value = self.overrides.get(&variable).map_or(value, |&number| Value::Number(number));
        self.declared_numbers[variable.0 as usize] = value.as_number();
        self.variables[variable.0 as usize] = value;
    }

    /// Assigns to a variable or a field. Gives its old value and its new.
    #[inline(never)]
    fn change(
        &mut self,
        target: ExpressionId,
        operator: Option<Binary>,
        operand: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<(Value, Value)> {
        let tree = self.tree;
        let (owner, old) = match tree[target] {
            Expression::Variable(id) if matches!(tree.scopes[id].kind, Declared::Variable) => {
                (Value::Null, self.evaluate(target)?)
            }
            Expression::Member(owner, name) => {
                let owner = self.evaluate(owner)?;
                let old = self.member(&owner, name, tree.span(target))?;
                (owner, old)
            }
            Expression::Unresolved => return Ok((Value::UNKNOWN, Value::UNKNOWN)),
            _ => return Err(Problem::error("only a `.var` or a structure's field can be changed")),
        };
        let mut new = operand(self)?;
        if let Some(operator) = operator {
            let is_half_known = old.is_unknown() != new.is_unknown();
            new = self.runtime.operate(operator, &old, &new)?;
            if self.functions_running == 0 && self.is_change_lost(is_half_known, target) {
                return Ok((old, new));
            }
        }
        match tree[target] {
            Expression::Variable(variable) => self.variables[variable.0 as usize] = new.clone(),
            Expression::Member(_, name) => self.runtime.set_field(&owner, name, new.clone())?,
            _ => {}
        }
        Ok((old, new))
    }

    /// Outside functions, Kick Assembler drops a change such as `+=` if one side of it was known in
    /// the first pass and the other was not. Programs must get the same bytes here, with a warning.
    fn is_change_lost(&mut self, is_half_known: bool, target: ExpressionId) -> bool {
        self.changes += 1;
        if self.labels.pass == 1 {
            self.lost_changes.extend(is_half_known.then_some(self.changes));
            return false;
        }
        let is_lost = self.lost_changes.contains(&self.changes);
        if is_lost {
            let text = "Kick Assembler loses this change, since it involves a label further on; \
                        write it in full, as `a = a + b`";
            self.say(Severity::Warning, text.into(), self.tree.span(target));
        }
        is_lost
    }

    #[inline(never)]
    fn method(&mut self, owner: ExpressionId, name: Name, given: &[ExpressionId]) -> Result<Value> {
        let (owner, arguments) = (self.evaluate(owner)?, self.arguments(given)?);
        self.runtime.call_method(&owner, self.tree.text(name), &arguments)
    }

    #[inline(never)]
    fn call(&mut self, callee: ExpressionId, given: &[ExpressionId]) -> Result<Value> {
        let (tree, arguments) = (self.tree, self.arguments(given)?);
        let index = match tree[callee] {
            Expression::Function(function) => {
                self.runtime.caller = tree.span(callee).line.file;
                return function.call(&mut self.runtime, &arguments);
            }
            Expression::Routine(index) => index,
            // The result of a function such as `getPath` was known when its name was resolved.
            _ => return self.evaluate(callee),
        };
        match &tree.routines[index].definition {
            Definition::Structure { fields } => {
                let mut values = arguments.into_vec();
                values.resize(fields.len(), Value::Null);
                self.runtime.allocate(Object::Structure(index, values))
            }
            Definition::Code { parameters, body } => {
                let returned = self.in_scope(body.scope, |assembler| {
                    assembler.bind(parameters, arguments);
                    assembler.run_function(&body.statements)
                });
                let returned = returned.inspect_err(|_| self.failed_function = Some(index))?;
                Ok(returned.unwrap_or(Value::Null))
            }
        }
    }

    pub(super) fn bind(&mut self, parameters: &[DeclarationId], values: Arguments) {
        for (parameter, value) in parameters.iter().zip(values) {
            self.variables[parameter.0 as usize] = value;
        }
    }

    #[inline(never)]
    fn defines(&mut self) -> Result<Value> {
        let mut table = Table::default();
        for (name, value) in &self.runtime.engine.options.defines {
            table.insert(name.clone(), Value::text(&value.to_string()));
        }
        self.runtime.allocate(Object::Table(table))
    }
}
