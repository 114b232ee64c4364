"""Stock checks on how the work was handed in."""

from evenhand.grading.stock.findings import at, demand_none, require_some_work, unmet
from evenhand.grading.work import LoadedSubmission
from evenhand.intake import plain_suffix
from evenhand.result import Finding
from evenhand.rubric.model import Stock


def package(loaded: LoadedSubmission, stock: Stock) -> None:
    binding, upload = loaded.binding, loaded.submission.upload
    require_some_work(binding)
    wanted, is_folder = binding.rubric.package, binding.language.features.packages_are_folders
    # Where the folder itself was handed in, it is the upload's name.
    homes = dict.fromkeys(bound.found for bound in binding.own.values() if bound.found)
    strays = [home for home in homes if (home.package or (upload.name if is_folder else "")) != wanted]
    loose = {file.path for file in binding.program.files if not file.archives}
    if strays and is_folder and upload.flattened and all(stray.file in loose and not stray.package for stray in strays):
        binding.program.notes.append(
            Finding(message=f"The upload lost its folders, so the folder {wanted} is taken on trust.")
        )
        return
    place = f"a folder named {wanted}" if is_folder else f"package {wanted}"
    what = "classes" if binding.rubric.classes else "files"
    demand_none(
        [at(stray, f"{stray.name} should be in {place}.") for stray in strays], f"The {what} should be in {place}."
    )


def archive(loaded: LoadedSubmission, stock: Stock) -> None:
    binding, upload = loaded.binding, loaded.submission.upload
    require_some_work(binding)
    suffixes = binding.language.archives
    held: dict[str, set[str]] = {}
    for file in upload.files:
        for name in file.archives:
            if plain_suffix(name) in suffixes:
                held.setdefault(name, set()).add(file.plain_name)
    needed = {file.plain_name for file in binding.program.files if file.text.strip()}
    if any(needed <= names for names in held.values()):
        return
    if held:
        fullest = max(held, key=lambda name: len(held[name] & needed))
        message = f"{fullest} lacks {', '.join(sorted(needed - held[fullest]))}."
    elif empty := [name for name in upload.others if plain_suffix(name) in suffixes]:
        message = f"{empty[0]} holds no source files."
    else:
        message = f"There is no {suffixes[0]} file that holds the source files."
    raise unmet(Finding(message=f"{message} `evenhand pack` makes one."))
