use face_data::{FaceSet, find_images, find_people};

use crate::{folder_of, write};

#[test]
fn images_are_found_by_name_or_content_in_natural_order() {
    let folder = folder_of("a/10.JPG a/2.txt a/deep/1 .hidden/1.png");
    write(folder.path(), "a/empty.jpg", "");
    let found = find_images(folder.path()).unwrap();
    let expected =
        ["a/2.txt", "a/10.JPG", "a/deep/1", "a/empty.jpg"].map(|name| folder.path().join(name));
    assert_eq!(found, expected);
    let named = folder.path().join("README");
    assert_eq!(find_images(&named).unwrap(), [named]);
}

#[test]
fn names_are_text_in_one_form() {
    let folder =
        folder_of("Jose\u{301}/1.png José/2.png 김민준/1.png Smith,J/1.png =1+1/1.png loose.png");
    let found = find_people(folder.path()).unwrap();
    let people: Vec<_> = found
        .people
        .iter()
        .map(|person| (person.name.as_str(), person.photos.len()))
        .collect();
    assert_eq!(
        people,
        [("=1+1", 1), ("José", 2), ("Smith,J", 1), ("김민준", 1)]
    );
    assert_eq!(found.loose, [folder.path().join("loose.png")]);
}

#[cfg(unix)]
#[test]
fn odd_bytes_and_links_lose_nothing() {
    use std::os::unix::ffi::OsStrExt;
    assert_eq!(
        face_data::person_name(std::ffi::OsStr::from_bytes(b"Jos\xE9")),
        "Jos\\xE9"
    );
    let folder = folder_of("a/1.png");
    std::os::unix::fs::symlink("..", folder.path().join("a/loop")).unwrap();
    std::os::unix::fs::symlink("gone", folder.path().join("a/2.png")).unwrap();
    let set = FaceSet::read_folder(folder.path()).unwrap();
    assert_eq!((set.faces.len(), set.skipped.len()), (1, 1));
}

#[test]
fn each_bad_image_is_listed_with_its_cause() {
    let folder = folder_of("a/1.png c/1.png");
    write(folder.path(), "a/empty.jpg", "");
    write(folder.path(), "b/phone.HEIC", "\0\0\0\x18ftypheic");
    let set = FaceSet::read_folder(folder.path()).unwrap();
    assert_eq!((set.labels(), set.originals()), (vec![0, 1], vec![0, 0]));
    assert_eq!(set.people, ["a", "c"]);
    let causes: Vec<_> = set
        .skipped
        .iter()
        .map(|skipped| skipped.cause.to_string())
        .collect();
    assert!(causes.len() == 2 && causes[0].contains("empty") && causes[1].contains("convert it"));
}

#[test]
fn a_missing_or_flat_folder_is_named() {
    let folder = folder_of("1.png");
    let message = |path| FaceSet::read_folder(path).unwrap_err().to_string();
    assert!(message(folder.path().join("absent")).contains("absent"));
    assert!(message(folder.path().into()).contains("a subfolder of photos for each person"));
}
