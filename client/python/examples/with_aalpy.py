"""AALpy's KV learns an automaton. Try: python with_aalpy.py --practice dfa:states=20,letters=2"""

from fallible import main
from fallible.aalpy import kv

if __name__ == "__main__":
    main(kv)
