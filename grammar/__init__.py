"""The lark grammars, installed as `irls.grammar`."""
