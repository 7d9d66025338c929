//! Fetches a file with a known SHA-256 from the cache, a directory or a server.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sha2::{Digest, Sha256};
use ureq::{Agent, Proxy};

use super::atomic_write::write_atomically;

const MAX_ATTEMPT_COUNT: u32 = 3;
/// Several times the size of the largest data set.
const MAX_DOWNLOAD_BYTES: u64 = 64 << 20;

/// A source file and its expected checksum.
pub(super) struct SourceFile<'a> {
    pub(super) name: &'a str,
    /// The URL of the file or, if it ends in a slash, of its directory.
    pub(super) url: &'a str,
    pub(super) sha256: &'a str,
}

pub(super) struct Fetcher {
    /// A URL or a directory that overrides [`SourceFile::url`].
    pub(super) mirror: Option<String>,
    pub(super) cache_directory: PathBuf,
    pub(super) proxy: Option<Proxy>,
    /// The delay before the first retry. It grows linearly with each further retry.
    pub(super) retry_delay: Duration,
}

impl Fetcher {
    pub(super) fn new(mirror: Option<String>, cache_directory: PathBuf) -> Self {
        Self {
            mirror,
            cache_directory,
            proxy: Proxy::try_from_env(),
            retry_delay: Duration::from_secs(1),
        }
    }

    /// Returns the contents of `file`. Contents are returned and cached only if their checksum matches.
    pub(super) fn fetch(&self, file: &SourceFile<'_>) -> Result<Vec<u8>> {
        let cache_path = self.cache_directory.join(file.name);
        if let Ok(bytes) = fs::read(&cache_path)
            && compute_sha256(&bytes) == file.sha256
        {
            return Ok(bytes);
        }
        let (location, result) = match &self.mirror {
            Some(directory) if !directory.contains("://") => {
                let path = Path::new(directory).join(file.name);
                (path.display().to_string(), fs::read(&path).map_err(Into::into))
            }
            _ => {
                let url = self.resolve_url(file);
                (redact_credentials(&url), self.download_with_retries(&url, file.name))
            }
        };
        let bytes = result.with_context(|| {
            format!("cannot fetch {location}; use --mirror to specify another URL or a directory")
        })?;
        let actual = compute_sha256(&bytes);
        ensure!(
            actual == file.sha256,
            "the SHA-256 of {location} is {actual}, expected {}",
            file.sha256
        );
        write_atomically(&cache_path, &bytes)?;
        Ok(bytes)
    }

    fn resolve_url(&self, file: &SourceFile<'_>) -> String {
        match &self.mirror {
            Some(mirror) => format!("{}/{}", mirror.trim_end_matches('/'), file.name),
            None if file.url.ends_with('/') => format!("{}{}", file.url, file.name),
            None => file.url.to_owned(),
        }
    }

    fn download_with_retries(&self, url: &str, file_name: &str) -> Result<Vec<u8>> {
        let agent = Agent::config_builder()
            .proxy(self.proxy.clone())
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_recv_response(Some(Duration::from_secs(60)))
            .timeout_recv_body(Some(Duration::from_secs(600)))
            .build()
            .new_agent();
        let mut attempt = 1;
        loop {
            match download_once(&agent, url, file_name) {
                Err(error) if attempt < MAX_ATTEMPT_COUNT && is_retryable(&error) => {
                    eprintln!("{file_name}: {error}; retrying");
                }
                result => return Ok(result?),
            }
            std::thread::sleep(self.retry_delay * attempt);
            attempt += 1;
        }
    }
}

fn download_once(agent: &Agent, url: &str, file_name: &str) -> Result<Vec<u8>, ureq::Error> {
    let body = agent.get(url).call()?.into_body();
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")
        .expect("the template is valid");
    let progress_bar =
        (body.content_length().map_or_else(ProgressBar::no_length, ProgressBar::new))
            .with_style(style)
            .with_message(file_name.to_owned());
    let reader = body.into_with_config().limit(MAX_DOWNLOAD_BYTES).reader();
    let mut bytes = Vec::new();
    progress_bar.wrap_read(reader).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn is_retryable(error: &ureq::Error) -> bool {
    use ureq::Error::{ConnectionFailed, Io, Protocol, StatusCode, Timeout};
    matches!(
        error,
        Io(_) | Timeout(_) | Protocol(_) | ConnectionFailed | StatusCode(408 | 429 | 500..)
    )
}

/// Removes the user name and password from `url`, for use in a message.
fn redact_credentials(url: &str) -> String {
    match (url.split_once("://"), url.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, host_and_path))) => format!("{scheme}://{host_and_path}"),
        _ => url.to_owned(),
    }
}

pub(super) fn compute_sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
