//! The life of a session, and which message goes where.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use crate::capabilities::capabilities;
use crate::documents::{Disk, Documents, path_of};
use crate::lines::Encoding;
use crate::moves;
use crate::requests::{self, Suite, SuitesParams};
use crate::workspace::Workspace;

/// Edits that arrive closer together than this are checked as one.
const BURST: Duration = Duration::from_millis(1);
/// How often the files behind open documents are looked at. Many editors watch none.
const POLL: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Server {
    client: Client,
    state: Arc<State>,
}

struct State {
    workspace: Mutex<Workspace>,
    abilities: OnceLock<ClientCapabilities>,
    /// Held while diagnostics are sent, so that older ones never overtake newer ones.
    publishing: tokio::sync::Mutex<()>,
}

impl Server {
    pub fn new(client: Client, disk: Disk) -> Self {
        let workspace = Mutex::new(Workspace::new(Documents::new(disk)));
        Self {
            client,
            state: Arc::new(State { workspace, abilities: OnceLock::new(), publishing: Default::default() }),
        }
    }

    pub async fn suites(&self, params: SuitesParams) -> Result<Vec<Suite>> {
        self.with(|workspace| requests::suites(workspace, params))
    }

    pub async fn unreadable(&self) -> Result<()> {
        Err(Error::parse_error())
    }

    /// A bug that panics fails one message, and not the session.
    fn with<T>(&self, work: impl FnOnce(&mut Workspace) -> T) -> Result<T> {
        let mut workspace = self.state.workspace.lock().unwrap_or_else(PoisonError::into_inner);
        catch_unwind(AssertUnwindSafe(|| work(&mut workspace))).map_err(|_| Error::internal_error())
    }

    fn client_can(&self, ability: impl FnOnce(&ClientCapabilities) -> Option<bool>) -> bool {
        self.state.abilities.get().and_then(ability).unwrap_or(false)
    }

    /// Makes a change and publishes what follows from it. Says whether anything did.
    async fn update(&self, change: impl FnOnce(&mut Workspace)) -> bool {
        self.with(change).ok();
        let _turn = self.state.publishing.lock().await;
        let unpublished = self.with(Workspace::unpublished).unwrap_or_default();
        let is_changed = !unpublished.is_empty();
        for params in unpublished {
            self.client.send_notification::<notification::PublishDiagnostics>(params).await;
        }
        is_changed
    }

    /// After an edit the client asks for hints by itself. After a change on disk, to a lock file above all, it does not.
    async fn update_from_disk(&self, changed: impl IntoIterator<Item = Uri>) {
        let forget = |workspace: &mut Workspace| changed.into_iter().for_each(|uri| workspace.forget(&path_of(&uri)));
        if self.update(forget).await {
            self.refresh_hints();
        }
    }

    fn refresh_hints(&self) {
        if self.client_can(|can| can.workspace.as_ref()?.inlay_hint.as_ref()?.refresh_support) {
            let client = self.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
    }
}

impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let encodings = params.capabilities.general.as_ref().and_then(|general| general.position_encodings.as_ref());
        let prefers_bytes = encodings.and_then(|all| all.first()) == Some(&PositionEncodingKind::UTF8);
        let encoding = if prefers_bytes { Encoding::Utf8 } else { Encoding::Utf16 };
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        #[expect(deprecated, reason = "some clients send nothing else")]
        let roots = folders.chain(params.root_uri).map(|uri| path_of(&uri)).collect();
        let patterns = params.initialization_options.and_then(|options| options.get("patterns").cloned());
        self.with(|workspace| {
            workspace.documents.encoding = encoding;
            workspace.roots = roots;
            workspace.patterns = patterns.and_then(|all| serde_json::from_value(all).ok()).unwrap_or_default();
        })?;
        self.state.abilities.get_or_init(|| params.capabilities);
        let server_info = Some(ServerInfo { name: "burunner".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities: capabilities(encoding), server_info, ..Default::default() })
    }

    async fn initialized(&self, _: InitializedParams) {
        let server = self.clone();
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(POLL).await;
                server.update_from_disk([]).await;
            }
        });
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.update(|workspace| workspace.documents.open(params.text_document)).await;
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        self.with(|workspace| workspace.documents.change(&uri, version, params.content_changes)).ok();
        tokio::time::sleep(BURST).await;
        self.update(|_| {}).await;
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.update(|workspace| workspace.documents.close(&params.text_document.uri)).await;
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.update_from_disk([params.text_document.uri]).await;
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.update_from_disk(params.changes.into_iter().map(|change| change.uri)).await;
    }

    async fn did_change_workspace_folders(
        &self,
        DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams,
    ) {
        self.update(|workspace| {
            workspace.roots.retain(|root| event.removed.iter().all(|folder| path_of(&folder.uri) != *root));
            workspace.roots.extend(event.added.iter().map(|folder| path_of(&folder.uri)));
        })
        .await;
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        let environment = params.settings["burunner"]["environment"].as_str().map(str::to_owned);
        if self.with(|workspace| std::mem::replace(&mut workspace.environment, environment.clone())) != Ok(environment)
        {
            self.refresh_hints();
        }
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        let moves = self.with(|workspace| moves::following(workspace, &params.files))?;
        for warning in moves.warnings {
            self.client.show_message(MessageType::WARNING, warning).await;
        }
        Ok(moves.edit)
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let snippets = self.client_can(|can| {
            can.text_document.as_ref()?.completion.as_ref()?.completion_item.as_ref()?.snippet_support
        });
        self.with(|workspace| requests::completion(workspace, &params.text_document_position, snippets))
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.with(|workspace| requests::signature_help(workspace, &params.text_document_position_params))
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.with(|workspace| requests::hover(workspace, &params.text_document_position_params))
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.with(|workspace| requests::definition(workspace, &params.text_document_position_params))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.with(|workspace| requests::references(workspace, &params))
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.with(|workspace| requests::prepare_rename(workspace, &params))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.with(|workspace| requests::rename(workspace, &params))?.transpose()
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.with(|workspace| requests::symbols(workspace, &params.text_document))
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.with(|workspace| requests::tokens(workspace, &params.text_document))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.with(|workspace| requests::hints(workspace, &params))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.with(|workspace| requests::code_actions(workspace, &params))
    }
}
