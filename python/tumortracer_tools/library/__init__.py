"""The public verbs and objects, which join the layers below."""
