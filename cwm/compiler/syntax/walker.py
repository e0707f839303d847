"""The emitter that can compile any construct."""

import ast

from cwm.compiler.calling import calls
from cwm.compiler.emitting.emitter import Consumer, Emitter
from cwm.compiler.inference.values import Operand, Scope
from cwm.compiler.syntax import expressions, generators, statements


class Walker(Emitter):
    def evaluate(self, node: ast.expr) -> Operand:
        return expressions.evaluate(self, node)

    def call(self, callee: Operand, arguments: list[Operand], keywords: dict[str, Operand]) -> Operand:
        return calls.call(self, callee, arguments, keywords)

    def body(self) -> Operand:
        return statements.body(self)

    def resume(self, generator: Scope, consumer: Consumer) -> None:
        generators.resume(self, generator, consumer)
