"""Recognizes the `python -c` scripts that only take data apart and print it."""

import ast
import builtins

_MAX_CHARS = 2_000
_MODULES = {"json", "sys", "re", "math", "collections", "yaml", "tomllib", "csv", "ast"}
_NODES = (
    *(ast.Module, ast.Expr, ast.Assign, ast.AugAssign, ast.For, ast.If, ast.With, ast.withitem),
    *(ast.Try, ast.ExceptHandler, ast.Pass, ast.Break, ast.Continue, ast.alias, ast.keyword),
    *(ast.Constant, ast.JoinedStr, ast.FormattedValue, ast.List, ast.Tuple, ast.Dict, ast.Set),
    *(ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp, ast.comprehension, ast.Call),
    *(ast.Subscript, ast.Slice, ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.IfExp),
    *(ast.Lambda, ast.arguments, ast.arg, ast.Starred),
    *(ast.operator, ast.boolop, ast.unaryop, ast.cmpop, ast.expr_context),
)
_FUNCTIONS = (
    "print len sorted sum min max any all set list dict tuple str int float bool range enumerate "
    "zip round abs repr isinstance reversed next Exception _"
)
_ATTRIBUTES = (
    "load loads dumps safe_load stdin version read readlines get items keys values append add "
    "split splitlines strip rstrip join lower upper replace startswith endswith count sort find "
    "findall search match group sub Counter defaultdict most_common reader DictReader sqrt "
    "parse safe_load_all extend setdefault index title"
)


def files_read_by(code: str) -> list[str] | None:
    """None if it might do more than read those files and its input, and print."""
    try:
        nodes = list(ast.walk(ast.parse(code))) if len(code) <= _MAX_CHARS else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    opened: dict[ast.AST, str] = {}
    for node in nodes or ():  # a call comes before its name
        match node:
            case ast.Call(ast.Name("open"), [ast.Constant(str(path)), *mode], []) if all(
                isinstance(each, ast.Constant) and each.value in ("r", "rb") for each in mode
            ):
                opened[node.func] = path
            case _ if node not in opened and not _is_harmless(node):
                return None
    return None if nodes is None else list(opened.values())


def _is_harmless(node: ast.AST) -> bool:
    match node:
        case ast.Name(name):
            return name in _FUNCTIONS.split() or not (name in vars(builtins) or name[0] == "_")
        case ast.Attribute(_, name, ast.Load()):
            return name in _ATTRIBUTES.split()
        case ast.Import(names):
            return all(each.name in _MODULES for each in names)
        case ast.ImportFrom(module, names, 0):
            return module in _MODULES and all(each.name in _ATTRIBUTES.split() for each in names)
    return isinstance(node, _NODES)
