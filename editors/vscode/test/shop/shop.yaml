config: { serve: site, step_timeout: 1 }
variables:
  drink: coffee
environments:
  china:
    variables: { drink: 绿茶 }
cases:
  - name: Search (any drink)
    steps:
      - Go to /
      - Type ${drink} into Search
      - 验证页面包含 "${drink}"
  - name: The menu
    data_driven:
      data: [{ item: coffee }, { item: cocoa }]
      name_field: item
    steps:
      - Go to /
      - Verify the page contains "${item}"
