# A regression suite for a real application: `make test-gitea`.
# gitea.lock was recorded with the developers' own model answering each prompt.
config:
  base_url: ${env(GITEA_URL)}
  step_timeout: 15
variables:
  repo: e2e-${random_string(8)}
secrets:
  password: ${env(GITEA_PASSWORD)}

phrases:
  Create the user {name}:
    - request:
        method: POST
        url: /api/v1/admin/users
        auth: &admin { user: admin, password: "${password}" }
        json: { username: "${name}", email: "${name}@example.test", password: "${password}", must_change_password: false }
  # Gitea refuses this while the user owns a repository.
  Delete the user {name}:
    - request: { method: DELETE, url: "/api/v1/admin/users/${name}", auth: *admin }
  Create the label {name}:
    - request:
        method: POST
        url: /api/v1/repos/alice/${repo}/labels
        auth: &alice { user: alice, password: "${password}" }
        json: { name: "${name}", color: "#2185d0" }
        save_as: label
  File the issue {title} under {label_id}:
    - request:
        method: POST
        url: /api/v1/repos/alice/${repo}/issues
        auth: *alice
        json: { title: "${title}", labels: ["${label_id}"] }
  Sign in as {user}:
    - Go to /user/login
    - Submit the form as ${user} with the password ${password}
    - I should see the dashboard of ${user}

setup:
  - Create the user alice
  - Create the user bob
teardown:
  - Delete the user alice
  - Delete the user bob

presets:
  alice:
    reuse_session: true
    steps:
      - Sign in as alice
  tidy:
    preset: alice
    steps: []
    teardown:
      - request: { method: DELETE, url: "/api/v1/repos/alice/${repo}", auth: *alice, status: [204, 404] }
  repository:
    preset: tidy
    steps:
      - request:
          method: POST
          url: /api/v1/user/repos
          auth: *alice
          json: { name: "${repo}", auto_init: true, readme: Default, default_branch: main }

cases:
  - name: login good
    tags: [smoke]
    steps:
      - Go to /
      - Click Sign In
      - Enter "alice" in the username field
      - Enter ${password} in the password field
      - Click the Sign In button
      - The page title should contain "Dashboard"
      - The Sign In link is no longer shown

  - name: login bad
    steps:
      - Go to /user/login
      - Sign in as alice with password "wrong-one"
      - An error says "Username or password is incorrect."
      - The password field should be masked
      - I should still be on the login page

  - name: create repo
    preset: tidy
    steps:
      - Choose "New Repository" from the + menu in the top bar
      - Name the repository ${repo} and describe it as "Made by the suite"
      - Tick "Make repository private"
      - Tick the box that initializes the repository
      - Click "Create Repository"
      - The URL should end with /alice/${repo}
      - The repository should be marked "Private"
      - The repository's description should be "Made by the suite"
      - The file list should contain README.md

  - name: create file
    preset: repository
    steps:
      - Go to /alice/${repo}
      - Open the "Add File" menu and choose "New File"
      - Name the file "hello.py"
      - Type "print('hi')" into the editor
      - Commit the changes with the message "Add hello"
      - The latest commit's message should be "Add hello"
      - The file view should show "print('hi')"
      - The Raw button should link to "/alice/${repo}/raw/branch/main/hello.py"

  - name: issue with metadata
    preset: repository
    steps:
      - Create the label bug
      - Create the label docs
      - request: { method: POST, url: "/api/v1/repos/alice/${repo}/milestones", auth: *alice, json: { title: v1.0 } }
      - request:
          method: PUT
          url: /api/v1/repos/alice/${repo}/collaborators/bob
          auth: *alice
          json: { permission: write }
      - Go to /alice/${repo}/issues/new
      - Fill in the title with "Login button is grey"
      - Add the label "bug"
      - Set the milestone to "v1.0"
      - Assign it to bob
      - Click "Create Issue"
      - Remember the issue number as number
      - The sidebar should show label "bug", milestone "v1.0" and assignee "bob"
      - The sidebar should not show the label "docs"

  - name: comment with attachment
    preset: repository
    steps:
      - request: { method: POST, url: "/api/v1/repos/alice/${repo}/issues", auth: *alice, json: { title: Logs } }
      - Go to /alice/${repo}/issues/1
      - Write the comment "Log attached"
      - Attach fixtures/crash.log
      - Wait for the upload to finish
      - Click the Comment button
      - The last comment should say "Log attached" and have the attachment "crash.log"

  - name: filter and sort
    preset: repository
    steps:
      - Create the label docs
      - File the issue "Write the manual" under ${label.json.id}
      - Create the label bug
      - File the issue "Crash on start" under ${label.json.id}
      - File the issue "Memory leak" under ${label.json.id}
      - File the issue "Slow search" under ${label.json.id}
      - Go to /alice/${repo}/issues
      - There should be 4 issues in the list
      - Filter by the label "bug"
      - Sort by oldest
      - The list should have exactly 3 issues
      - The issues should be in the order "Crash on start", "Memory leak", "Slow search"
      - '"Write the manual" should not be listed'

  - name: pull request and merge
    preset: repository
    steps:
      - request:
          method: POST
          url: /api/v1/repos/alice/${repo}/contents/feature.txt
          auth: *alice
          json: { content: aGkK, message: Add feature, branch: main, new_branch: feature }
      - Go to /alice/${repo}/compare/main...feature
      - Open a pull request titled "Ship the feature"
      - Merge it with a merge commit
      - The pull request should be marked "Merged"
      - Its title should contain "Ship the feature"
      - Go to /alice/${repo}
      - Verify feature.txt is in the file list
      - The file list should have exactly 2 files

  - name: second user
    preset: repository
    steps:
      - session: bob
      - Sign in as bob
      - Go to /alice/${repo}
      - Bob should see the Issues tab but not the Settings tab
      - request: { method: PATCH, url: "/api/v1/repos/alice/${repo}", auth: *alice, json: { private: true } }
      - Reload the page
      - Bob should get a 404 page
      - session: main
      - Go to /alice/${repo}
      - Verify the page contains "Private"

  - name: delete repo
    preset: repository
    steps:
      - Go to /alice/${repo}/settings
      - Click "Delete This Repository"
      - Type ${repo} in the confirmation dialog and confirm
      - I should see "The repository has been deleted."
      - Go to /alice?tab=repositories
      - The repository ${repo} is gone from the page

  - name: phone
    config: { device: iPhone 15, browser_channel: chromium }
    steps:
      - Go to /user/login
      - The Explore link should be hidden
      - Open the hamburger menu
      - Tap Explore
      - The URL should contain /explore/repos
      - script: { js: "return document.documentElement.scrollWidth - innerWidth", save_as: overflow }
      - assert: overflow <= 0

  - name: server error on star
    preset: repository
    steps:
      - Go to /alice/${repo}
      - route: { method: POST, url: /action/star, status: 500, times: 1 }
      - Click Star
      - An error toast should appear

  - name: api seed
    preset: tidy
    steps:
      - request: { method: POST, url: /api/v1/user/repos, auth: *alice, json: { name: "${repo}" }, status: 201 }
      - Go to /alice/${repo}
      - Verify the page contains "Quick Guide"
