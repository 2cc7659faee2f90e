"""The COLREGs: our role in an encounter, and what each rule asks of us."""
