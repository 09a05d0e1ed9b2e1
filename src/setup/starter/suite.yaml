# burunner run suite.yaml
#
# These sentences are everyday phrases, which run without a model. For any other sentence, copy .env.example to .env
# and set a key: the model is asked once, and what it did is kept in suite.lock.

config:
  # To test your own application, replace this with base_url: http://localhost:3000
  serve: starter-site

variables:
  guest: Ada

cases:
  - name: A guest is greeted
    tags: [smoke]
    steps:
      - Go to /
      - Type ${guest} into Name
      - Click the "Greet" button
      - Verify the page contains "Hello, ${guest}"

  - name: 句子也可以用中文写
    steps:
      - 访问 /
      - 点击 "Greet" 按钮
      # Typed steps mix with sentences.
      - assert: { role: status, equals: "Hello, stranger" }
