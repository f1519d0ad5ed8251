"""Hypotheses to and from messages. Trees may be deeper than Python's stack, so nothing recurses."""

from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper

from .errors import BadHypothesis, UnknownValue
from .hypotheses import (
    Addressing,
    Automaton,
    Branch,
    Circuit,
    Cnf,
    Conjunction,
    Diagram,
    Dnf,
    Hypothesis,
    Mealy,
    Moore,
    Operator,
    Prefix,
)
from .v1 import teacher_pb2 as pb

_OPERATORS: dict[int, Operator] = {
    pb.OPERATOR_VARIABLE: "variable",
    pb.OPERATOR_AND: "and",
    pb.OPERATOR_OR: "or",
    pb.OPERATOR_XOR: "xor",
}


def decode_enum(enum: EnumTypeWrapper, prefix: str, number: int) -> str:
    """Return a value's name in plain words, such as "budget spent"."""
    if number == 0 or number not in enum.values():
        raise UnknownValue(f"a value {number} of {enum.DESCRIPTOR.name}")
    return enum.Name(number).removeprefix(prefix).replace("_", " ").lower()


def encode_hypothesis(h: Hypothesis) -> pb.Hypothesis:
    try:
        return _encode_tree(h) if isinstance(h, Branch | Conjunction | Prefix) else _encode_leaf(h)
    except (TypeError, ValueError) as error:
        raise BadHypothesis(f"the {type(h).__name__} is malformed: {error}") from None


def _encode_leaf(h: Hypothesis) -> pb.Hypothesis:
    match h:
        case bool():
            return pb.Hypothesis(constant=h)
        case Dnf():
            return pb.Hypothesis(dnf=pb.Dnf(terms=[pb.Literals(literals=term) for term in h.sorted()]))
        case Cnf():
            return pb.Hypothesis(cnf=pb.Cnf(clauses=[pb.Literals(literals=clause) for clause in h.sorted()]))
        case Circuit():
            gates = [pb.Gate(operator=f"OPERATOR_{op.upper()}", inputs=inputs) for op, inputs in h.gates]
            return pb.Hypothesis(circuit=pb.Circuit(gates=gates, output=h.output or len(gates)))
        case Diagram():
            nodes = [pb.Decision(variable=v, low=low, high=high) for v, low, high in h.nodes]
            return pb.Hypothesis(diagram=pb.Diagram(order=h.order, nodes=nodes, root=h.start()))
        case Automaton():
            if len(h.accepting) != len(h.next):
                raise ValueError(f"accepting has {len(h.accepting)} states, and next has {len(h.next)}")
            states = [pb.State(accepting=a, next=row) for a, row in zip(h.accepting, h.next, strict=True)]
            return pb.Hypothesis(automaton=pb.Automaton(states=states))
        case Mealy() | Moore():
            return _encode_machine(h)
        case Addressing():
            return pb.Hypothesis(addressing=pb.Addressing(matrix="".join(h.rows), column=h.column))
    raise BadHypothesis(f"{h!r:.80} is no hypothesis: put terms in a Dnf, or use another form")


def _encode_machine(h: Mealy | Moore) -> pb.Hypothesis:
    if len(h.outputs) != len(h.next):
        raise ValueError(f"outputs has {len(h.outputs)} states, and next has {len(h.next)}")
    if isinstance(h, Moore):
        states = [pb.State(output=o, next=row) for o, row in zip(h.outputs, h.next, strict=True)]
        return pb.Hypothesis(moore=pb.Automaton(states=states))
    if any(isinstance(outputs, str) for outputs in h.outputs):
        raise ValueError("each state takes a list of outputs, one for each letter")
    states = [pb.State(outputs=o, next=row) for o, row in zip(h.outputs, h.next, strict=True)]
    return pb.Hypothesis(mealy=pb.Automaton(states=states))


def _encode_tree(root: Hypothesis) -> pb.Hypothesis:
    nodes, pending = [], [root]
    while pending:
        match h := pending.pop():
            case Branch():
                nodes.append(pb.Node(branch=h.variable))
                pending += [h.one, h.zero]
            case Conjunction():
                nodes.append(pb.Node(conjunction=len(h.parts)))
                pending += reversed(h.parts)
            case Prefix():
                nodes.append(pb.Node(prefix=1 + len(h.after)))
                pending += [*reversed(h.after), h.empty]
            case _:
                nodes.append(pb.Node(leaf=_encode_leaf(h)))
    return pb.Hypothesis(tree=pb.Tree(nodes=nodes))


def decode_hypothesis(h: pb.Hypothesis, columns: int) -> Hypothesis:
    """Decode a hypothesis. The columns are those of the domain, if it has addresses."""
    match h.WhichOneof("form"):
        case "dnf":
            return Dnf(term.literals for term in h.dnf.terms)
        case "cnf":
            return Cnf(clause.literals for clause in h.cnf.clauses)
        case "circuit":
            if any(g.operator not in _OPERATORS for g in h.circuit.gates):
                raise UnknownValue("a kind of gate")
            return Circuit(
                [(_OPERATORS[g.operator], tuple(g.inputs)) for g in h.circuit.gates], h.circuit.output
            )
        case "diagram":
            nodes = [(n.variable, n.low, n.high) for n in h.diagram.nodes]
            return Diagram(list(h.diagram.order), nodes, h.diagram.root)
        case "automaton":
            return Automaton(
                [s.accepting for s in h.automaton.states], [list(s.next) for s in h.automaton.states]
            )
        case "mealy":
            return Mealy([list(s.outputs) for s in h.mealy.states], [list(s.next) for s in h.mealy.states])
        case "moore":
            return Moore([s.output for s in h.moore.states], [list(s.next) for s in h.moore.states])
        case "addressing":
            matrix = h.addressing.matrix
            return Addressing(
                [matrix[i : i + columns] for i in range(0, len(matrix), columns)], h.addressing.column
            )
        case "tree":
            return _decode_tree(h.tree)
        case "constant":
            return h.constant
    raise UnknownValue("a form of hypothesis")


def _decode_tree(tree: pb.Tree) -> Hypothesis:
    done: list[Hypothesis] = []
    for node in reversed(tree.nodes):
        match node.WhichOneof("kind"):
            case "branch":
                done.append(Branch(node.branch, done.pop(), done.pop()))
            case "conjunction":
                done.append(Conjunction([done.pop() for _ in range(node.conjunction)]))
            case "prefix":
                done.append(Prefix(done.pop(), [done.pop() for _ in range(node.prefix - 1)]))
            case "leaf":
                done.append(decode_hypothesis(node.leaf, 0))
            case _:
                raise UnknownValue("a kind of tree node")
    return done.pop()
