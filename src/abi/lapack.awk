# Writes the entry points of each line of lapack/routines.def, in every precision and spelling.

function list(before, count,    text, i) {
    for (i = 0; i < count; i++)
        text = text (i ? ", " : "") before "word_" i
    return text
}

function write_entry(symbol, signature, count) {
    printf "EXPORT void %s(%s);\n", symbol, list("void *", count)
    printf "void %s(%s)\n{\n", symbol, list("void *", count)
    printf "    lapack_enter(&%s, __func__, CALLER, (void *const[]){%s});\n}\n", signature,
        list("", count)
}

function write_precision(letter, precision, stem, count,    name, signature) {
    if (stem == "none")
        return
    name = letter stem
    signature = name "_signature"
    printf "\n_Static_assert(%d <= MOST_FORTRAN_ARGUMENTS, \"%s has too many\");\n", count, name
    printf "static const struct lapack_signature %s = {&%s, %s, %d, %d, %d, %d};\n", signature, $2,
        precision, count, $8, $9, $10
    write_entry(name "_", signature, count)
    write_entry(name "_64_", signature, count)
    write_entry(name "_64", signature, count)
    write_entry("scipy_" name "_", signature, count)
    write_entry("scipy_" name "_64_", signature, count)
    printf "BARE_NAME(%s, %s_);\nBARE_NAME(%s, %s_);\n", name, name, toupper(name), name
}

BEGIN {
    FS = "[(), ]+"
    print "/* Generated from routines.def by lapack.awk. */"
    print "#include \"abi/lapack.h\"\n#include \"cpu/lapack.h\""
}

/^LAPACK_ROUTINE\(/ {
    write_precision("s", "SINGLE", $3, $5 + $7)
    write_precision("d", "DOUBLE", $3, $5 + $7)
    write_precision("c", "SINGLE_COMPLEX", $4, $6 + $7)
    write_precision("z", "DOUBLE_COMPLEX", $4, $6 + $7)
}
