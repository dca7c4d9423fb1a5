# Describes the interpreter that runs it. Old Pythons must get far enough to state their version.
import os
import sys

KEPT = ["PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE", "LD_LIBRARY_PATH"]

facts = [("version", ".".join(map(str, sys.version_info[:3]))), ("build", sys.version)]
facts.append(("executable", sys.executable))
facts += [("prefix", prefix) for prefix in (sys.prefix, getattr(sys, "base_prefix", sys.prefix))]
# The first is the current folder, which `-c` adds unless told not to.
facts += [("path", path) for path in sys.path[0 if getattr(sys.flags, "safe_path", 0) else 1 :]]
facts += [("variable", name + "=" + os.environ[name]) for name in KEPT if name in os.environ]
for finder in sys.meta_path:
    # Packages installed with `pip install -e` may be reached through a table, not through the path.
    table = getattr(sys.modules.get(getattr(finder, "__module__", "")), "MAPPING", {})
    facts += [("editable", path) for path in table.values()]
text = "".join("\0" + name + "\0" + value for name, value in facts) + "\0"
os.write(1, os.fsencode(text) if hasattr(os, "fsencode") else text.encode())
