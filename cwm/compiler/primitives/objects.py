"""The attributes that objects of plain classes have of their own. Each name is a constant."""


def own_names(owner):
    """The attributes that an object may have."""


def names_in_order(owner):
    """The same in the order of its `__dict__`. It gives up where that is not known."""


def has_own(owner, name):
    """Whether an object has an attribute."""


def own(owner, name):
    """An attribute that an object has."""


def set_own(owner, name, value):
    """Store an attribute, past any property."""


def clone(instance, change, despite_hooks=False):
    """A new instance of a plain class, whose attributes are `change` of another's."""
