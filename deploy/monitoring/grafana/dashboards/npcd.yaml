apiVersion: 1
providers:
  - name: npcd
    type: file
    options:
      path: /etc/npcd
