# Writes one C function for each name in forwarded.txt. It finds the CPU BLAS on its first call.

function with_types(text, real, is_complex) {
    gsub(/SCALAR /, is_complex ? "const void *" : "REAL ", text)
    gsub(/ELEMENT/, is_complex ? "void" : "REAL", text)
    gsub(/REAL/, real, text)
    gsub(/FLAG/, "unsigned", text)
    return text
}

function write_stub(result, name, parameters,    arguments) {
    arguments = parameters
    gsub(/[^ ,][^,]*[ *]/, "", arguments)
    printf "\nEXPORT %s cblas_%s(%s);\n", result, name, parameters
    printf "%s cblas_%s(%s)\n{\n", result, name, parameters
    printf "    %sTARGET(cblas_%s)(%s);\n}\n", result == "void" ? "" : "return ", name,
        arguments
}

function write_precision(letter, result, choices, parameters,
                         is_complex, is_single, real, sides, list, names, count, i) {
    is_complex = letter ~ /[cz]/
    is_single = letter ~ /[sc]/
    real = is_single ? "float" : "double"
    count = split(choices, sides, /\|/)
    list = sides[is_complex ? count : 1]
    gsub(/\?/, letter, list)
    gsub(/%/, is_single ? "s" : "d", list)
    count = split(list, names, /,/)
    for (i = 1; i <= count; i++)
        write_stub(with_types(result, real), names[i], with_types(parameters, real, is_complex))
}

function write_entry(entry,    parts, words, count, result, i) {
    gsub(/ +/, " ", entry)
    split(entry, parts, /[()]/)
    count = split(parts[1], words, " ")
    result = count == 4 ? words[2] " " words[3] : words[2]
    for (i = 1; i <= length(words[1]); i++)
        write_precision(substr(words[1], i, 1), result, words[count], parts[2])
}

BEGIN { print "/* Generated from forwarded.txt by stubs.awk. */\n#include \"abi/link/forward.h\"" }
/^#/ { next }
{ pending = pending " " $0 }
/\)$/ { write_entry(pending); pending = "" }
