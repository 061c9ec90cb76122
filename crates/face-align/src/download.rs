//! The detector's file: pinned by its SHA-256, downloaded once and cached.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
    sync::Arc,
    time::Duration,
};

use sha2::{Digest, Sha256};
use ureq::{Agent, Proxy, tls::TlsConfig};

use crate::{Error, Result};

/// YuNet, from its makers' repository at a fixed commit.
pub(crate) const YUNET: Pinned<'static> = Pinned {
    url: "https://raw.githubusercontent.com/ShiqiYu/libfacedetection.train/\
          0047ac24afb1a50a0c6105001c89d1b5b805dbf1/onnx/yunet_n_dynamic.onnx",
    sha256: "104ee26c71d5c270ce79a6b3dced91c91013260d29a6bf18f9296c5b8c4c2b12",
};

const CACHED_NAME: &str = "yunet_n_dynamic.onnx";
/// Far above the detector's 0.3 MB, so that a wrong file is refused without reading all of it.
const MAX_BYTES: u64 = 4 << 20;
const TIMEOUT: Duration = Duration::from_secs(60);

/// A file known by its address and its checksum.
pub(crate) struct Pinned<'a> {
    url: &'a str,
    sha256: &'a str,
}

impl Pinned<'_> {
    /// Reads a local copy.
    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
            .map_err(|cause| Error::File {
                path: path.into(),
                cause,
            })?;
        self.check(bytes, &path.display().to_string())
    }

    /// Reads the copy in the folder `cache`, downloading it if it is missing or damaged.
    pub(crate) fn cached(&self, cache: &Path, proxy: Option<Proxy>) -> Result<Vec<u8>> {
        let path = cache.join(CACHED_NAME);
        self.read(&path).or_else(|_| {
            let bytes = self.download(proxy)?;
            store(cache, &path, &bytes).map_err(|cause| Error::File { path, cause })?;
            Ok(bytes)
        })
    }

    fn download(&self, proxy: Option<Proxy>) -> Result<Vec<u8>> {
        #[allow(
            deprecated,
            reason = "a public file with a pinned hash needs no post-quantum secrecy"
        )]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(ciphers)
            .build();
        let config = Agent::config_builder()
            .tls_config(tls)
            .proxy(proxy)
            .timeout_global(Some(TIMEOUT));
        let bytes = Agent::from(config.build())
            .get(self.url)
            .call()
            .and_then(|mut reply| {
                reply
                    .body_mut()
                    .with_config()
                    .limit(MAX_BYTES)
                    .read_to_vec()
            })
            .map_err(|cause| Error::Download {
                url: self.url.into(),
                cause: cause.to_string(),
            })?;
        self.check(bytes, self.url)
    }

    fn check(&self, bytes: Vec<u8>, origin: &str) -> Result<Vec<u8>> {
        let found = sha256(&bytes);
        if found != self.sha256 {
            return Err(Error::Checksum {
                origin: origin.into(),
                found,
                expected: self.sha256.into(),
            });
        }
        Ok(bytes)
    }
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Writes by renaming, so that another process never reads half a file.
fn store(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::{
        io::{BufRead, BufReader},
        net::TcpListener,
        thread,
    };

    use super::*;

    const CONTENT: &[u8] = b"the weights";

    /// Answers one request on the loopback interface, and returns the address.
    fn serve_once(status: &'static str, length: usize, body: &'static [u8]) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/detector", listener.local_addr().unwrap());
        thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream)
                .lines()
                .find(|line| line.as_ref().unwrap().is_empty());
            write!(
                stream,
                "HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n"
            )
            .unwrap();
            stream.write_all(body).unwrap();
        });
        url
    }

    fn fetch(url: &str, cache: &Path) -> Result<Vec<u8>> {
        Pinned {
            url,
            sha256: &sha256(CONTENT),
        }
        .cached(cache, None)
    }

    #[test]
    fn downloads_once_and_then_reads_the_cache() {
        let folder = tempfile::tempdir().unwrap();
        let cache = folder.path().join("new");
        let url = serve_once("200 OK", CONTENT.len(), CONTENT);
        assert_eq!(fetch(&url, &cache).unwrap(), CONTENT);
        assert_eq!(
            fetch(&serve_once("404 Not Found", 0, b""), &cache).unwrap(),
            CONTENT
        );
    }

    #[test]
    fn a_damaged_cache_is_downloaded_again() {
        let cache = tempfile::tempdir().unwrap();
        let path = cache.path().join(CACHED_NAME);
        fs::write(&path, "the wei").unwrap();
        fetch(&serve_once("200 OK", CONTENT.len(), CONTENT), cache.path()).unwrap();
        assert_eq!(fs::read(path).unwrap(), CONTENT);
    }

    #[test]
    fn wrong_missing_and_cut_replies_are_refused_and_not_cached() {
        let cache = tempfile::tempdir().unwrap();
        for (url, cause) in [
            (serve_once("200 OK", 5, b"other"), "SHA-256"),
            (serve_once("404 Not Found", 0, b""), "404"),
            (serve_once("200 OK", 999, CONTENT), "cannot download"),
        ] {
            let message = fetch(&url, cache.path()).unwrap_err().to_string();
            assert!(
                message.contains(cause) && message.contains(&url),
                "{message}"
            );
            assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
        }
    }
}
