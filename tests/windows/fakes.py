"""UI Automation as Microsoft documents it, in place of Wine's, which has no patterns, subtree cache or events.

A fake takes only the calls that the back end's table declares, and test_sdk.py holds that table to Microsoft's.
"""

import ctypes
import itertools

from surehand.desktop.windows import sdk
from surehand.desktop.windows.com import ComError
from surehand.desktop.windows.interfaces import INTERFACES
from surehand.desktop.windows.properties import CONTROL_TYPES
from surehand.screen import Box

_numbers = itertools.count(1)


def property_id(name):
    return getattr(sdk, f"UIA_{name}PropertyId")


class Fake:
    def __init__(self, interface, **methods):
        self._interface, self._methods = interface, methods

    def cast(self, interface):
        assert interface == self._interface
        return self

    def __getattr__(self, name):
        [arguments] = [m.split(":")[2] for m in INTERFACES[self._interface][1].split() if m.startswith(f"{name}:")]

        def call(*given):
            assert len(given) == len(arguments), name
            return self._methods[name](*given)

        return call


def array(elements):
    return Fake("IUIAutomationElementArray", get_Length=lambda: len(elements), GetElement=elements.__getitem__)


class Node:
    """An element of the application. `facts` are its properties, and `patterns` give each pattern's methods."""

    def __init__(self, kind, name="", box=(0, 0, 0, 0), children=(), **facts):
        [number] = [number for number, known in CONTROL_TYPES.items() if known == kind]
        self.facts = {"ControlType": number, "Name": name, "RuntimeId": (next(_numbers),), "IsEnabled": True, **facts}
        self.box, self.children, self.patterns, self.parent = Box(*box), list(children), {}, None
        for child in children:
            child.parent = self

    def offers(self, pattern, **methods):
        self.patterns[getattr(sdk, f"UIA_{pattern}PatternId")] = Fake(f"IUIAutomation{pattern}Pattern", **methods)
        return self

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()


class Request(Fake):
    def __init__(self):
        self.properties, self.options = set(), {}
        super().__init__(
            "IUIAutomationCacheRequest",
            AddProperty=self.properties.add,
            put_TreeScope=lambda scope: self.options.update(scope=scope),
            put_TreeFilter=lambda test: self.options.update(test=test),
        )


class Client(Fake):
    def __init__(self, root):
        self.root, self.requests, self.handlers, self.timeouts, self.failure = root, [], {}, [], None
        self.over = None
        """What lies over everything else."""
        walker = Fake(
            "IUIAutomationTreeWalker",
            GetParentElementBuildCache=lambda of, request: of.node.parent and self.element(of.node.parent, request),
        )
        super().__init__(
            "IUIAutomation2",
            ElementFromHandle=lambda handle: self.element(root),
            ElementFromPointBuildCache=self._at,
            get_ControlViewWalker=lambda: walker,
            get_ControlViewCondition=lambda: lambda node: True,
            CreateCacheRequest=Request,
            CreatePropertyCondition=lambda number, value: lambda node: self._facts(node).get(number, False) == value,
            CreateAndCondition=lambda one, other: lambda node: one(node) and other(node),
            put_ConnectionTimeout=self.timeouts.append,
            put_TransactionTimeout=self.timeouts.append,
            put_AutoSetFocus=lambda _: None,
            AddStructureChangedEventHandler=lambda *given: self.handlers.update(structure=given[3]),
            AddPropertyChangedEventHandlerNativeArray=lambda *given: self.handlers.update(property=given[3]),
            AddAutomationEventHandler=lambda *given: self.handlers.update(event=given[4]),
            RemoveAllEventHandlers=self.handlers.clear,
        )

    def _facts(self, node):
        facts = {property_id(name): value for name, value in node.facts.items()}
        return {sdk.UIA_BoundingRectanglePropertyId: tuple(map(float, node.box))} | facts

    def _at(self, point, request):
        return self.element(self.over or [n for n in self.root.walk() if n.box.holds(point.x, point.y)][-1], request)

    def _update(self, node, request):
        self.requests.append(request.options.get("scope"))
        if self.failure:
            raise ComError("BuildUpdatedCache", self.failure)
        return self.element(node, request)

    def element(self, node, request=None):
        """What was cached stays as it was, and what was not asked for is not there."""
        facts = self._facts(node)
        cache = {number: facts.get(number) for number in request.properties} if request else {}
        deep = request and request.options.get("scope") == sdk.TreeScope_Subtree
        children = [self.element(each, request) for each in node.children if deep and request.options["test"](each)]
        element = Fake(
            "IUIAutomationElement",
            BuildUpdatedCache=lambda new: self._update(node, new),
            GetCachedPropertyValueEx=lambda number, ignore_default: cache[number],
            GetCachedChildren=lambda: array(children) if children else None,
            GetCurrentPattern=node.patterns.get,
        )
        element.node = node
        return element

    def raise_event(self, kind, *arguments):
        """Call a handler as Windows does: through its table of methods."""
        method = ctypes.WINFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * len(arguments))(3, "Handle")
        return method(self.handlers[kind]._as_parameter_, *arguments)
