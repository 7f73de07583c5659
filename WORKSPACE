workspace(name = "weft")

load("//third_party:repositories.bzl", "weft_dependencies", "weft_development_dependencies")

weft_dependencies()

weft_development_dependencies()
